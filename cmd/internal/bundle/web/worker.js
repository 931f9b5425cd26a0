// Runs the engine off the page's thread, and answers the messages of alquerque.js.
import { start, valueOf } from "./runtime.js";

const port = globalThis.postMessage ? globalThis : (await import("node:worker_threads")).parentPort;
const started = start(() => port.postMessage({ fatal: "the engine has stopped, perhaps for lack of memory" }));
started.catch((error) => port.postMessage({ fatal: error.message }));

const running = new Map();
let lastSearch = Promise.resolve();

// A search gives way to other messages now and then, but never to another search.
async function search(engine, request, signal) {
  await engine.loadWeights(request.bot.weights);
  const result = lastSearch.then(() => {
    signal.throwIfAborted();
    return new Promise((done) => engine.call("search", { ...request, signal, done }));
  });
  lastSearch = result.catch(() => {});
  return valueOf(await result).move;
}

async function perform(task, request, signal) {
  const engine = await started;
  if (task === "manifest") return engine.manifest;
  if (task === "prepare") return engine.loadWeights(request.weights);
  if (task === "search") return search(engine, request, signal);
  return engine.call(task, request);
}

port.addEventListener("message", async ({ data: { id, task, request } }) => {
  if (task === "cancel") return running.get(id)?.abort();
  running.set(id, new AbortController());
  try {
    port.postMessage({ id, value: await perform(task, request, running.get(id).signal) });
  } catch ({ name, message }) {
    port.postMessage({ id, error: { name, message } });
  }
  running.delete(id);
});
