// Runs the engine off the page's thread, and answers the messages of alquerque.js.
import { nodeModule } from "./node.js";
import { start, valueOf } from "./runtime.js";

let started;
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
  if (task === "settings") return engine.settings;
  if (task === "prepare") return engine.loadWeights(request.weights);
  if (task === "search") return search(engine, request, signal);
  return engine.call(task, request);
}

function listen(port) {
  const stop = ({ name, message }) => port.postMessage({ fatal: { name, message } });
  started = start(() => stop(new Error("the engine has stopped, perhaps for lack of memory")));
  started.catch(stop);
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
}

// A bundler may make this a plain script, in which nothing can be awaited here.
if (globalThis.postMessage) listen(globalThis);
else nodeModule("worker_threads").then(({ parentPort }) => listen(parentPort));
