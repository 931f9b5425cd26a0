// Starts the Go engine on this thread, in a browser or in Node, and calls its functions.
import "./wasm_exec.js";
import { nodeModule } from "./node.js";
import { settings, weightsFiles } from "./settings.js";
import { unpack } from "./weights.js";

// read returns what parse makes of one of the bundle's files.
async function read(what, address, parse) {
  if (address.protocol === "file:") return parse(await (await nodeModule("fs/promises")).readFile(address));
  const download = async (cache) => {
    const response = await fetch(address, { cache });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return parse(await response.arrayBuffer());
  };
  // The cache may hold an error page under the file's name.
  return download("default").catch(() => download("reload")).catch(({ message }) => {
    throw Object.assign(new Error(`${what} could not be loaded (${message})`), { name: "NetworkError" });
  });
}

function asJSON(bytes) {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new Error("it is not JSON");
  }
}

function asWasm(bytes) {
  if (new TextDecoder().decode(bytes.slice(0, 4)) !== "\0asm") throw new Error("it is not WebAssembly");
  return bytes;
}

// valueOf returns the value of an answer from Go, or throws its error.
export function valueOf({ value, error }) {
  if (error) throw Object.assign(new Error(error), { name: "RuleError" });
  return value;
}

// start returns the bundle's settings and the engine. onExit is called if the engine dies.
export async function start(onExit) {
  const go = new Go();
  const wasm = await read("The engine", new URL("./engine.wasm", import.meta.url), asWasm);
  const { instance } = await WebAssembly.instantiate(wasm, go.importObject);
  const exports = (globalThis.alquerqueEngine = { quietLimit: settings.quiet_limit });
  go.run(instance).then(onExit, onExit);
  const call = (name, request) => valueOf(exports[name](request));

  // Weights are fetched when a bot first needs them, and again if that failed.
  const loading = new Map();
  function loadWeights(name) {
    if (!loading.has(name)) {
      loading.set(name, read("The bot's weights", weightsFiles[name], asJSON).then((file) => call("addWeights", { name, file: unpack(file) })));
      loading.get(name).catch(() => loading.delete(name));
    }
    return loading.get(name);
  }
  return { settings, call, loadWeights };
}
