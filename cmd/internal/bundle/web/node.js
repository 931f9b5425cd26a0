// nodeModule imports one of Node's own modules, in a way that bundlers leave alone.
export const nodeModule = (name) => import(/* @vite-ignore */ /* webpackIgnore: true */ "node:".concat(name));
