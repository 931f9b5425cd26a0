// Starts the Go engine on this thread, in a browser or in Node, and calls its functions.
import "./wasm_exec.js";
import { unpack } from "./weights.js";

const manifestVersion = 1;

// read returns the bytes of one of the bundle's files.
async function read(name) {
  const address = new URL(name, import.meta.url);
  if (address.protocol === "file:") return (await import("node:fs/promises")).readFile(address);
  try {
    // Only weights are named by their content. A cached copy of another file may be an earlier bundle's.
    const response = await fetch(address, { cache: name.startsWith("weights-") ? "default" : "no-cache" });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await response.arrayBuffer();
  } catch (error) {
    throw new Error(`${name} could not be loaded (${error.message})`);
  }
}

async function readJSON(name) {
  const text = new TextDecoder().decode(await read(name));
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${name} could not be loaded (it is not JSON)`);
  }
}

export async function readManifest() {
  const manifest = await readJSON("bundle.json");
  if (manifest.version > manifestVersion) throw new Error("bundle.json is newer than the scripts beside it");
  return manifest;
}

// valueOf returns the value of an answer from Go, or throws its error.
export function valueOf({ value, error }) {
  if (error) throw Object.assign(new Error(error), { name: "RuleError" });
  return value;
}

// start returns the manifest and the engine. onExit is called if the engine dies.
export async function start(onExit) {
  const go = new Go();
  const [manifest, { instance }] = await Promise.all([
    readManifest(),
    read("engine.wasm").then((bytes) => WebAssembly.instantiate(bytes, go.importObject)),
  ]);
  const exports = (globalThis.alquerqueEngine = { quietLimit: manifest.quiet_limit });
  go.run(instance).then(onExit, onExit);
  const call = (name, request) => valueOf(exports[name](request));

  // Weights are fetched when a bot first needs them, and again if that failed.
  const loading = new Map();
  function loadWeights(name) {
    if (!loading.has(name)) {
      loading.set(name, readJSON(name).then((file) => call("addWeights", { name, file: unpack(file) })));
      loading.get(name).catch(() => loading.delete(name));
    }
    return loading.get(name);
  }
  return { manifest, call, loadWeights };
}
