// The rules of Alquerque and this bundle's bots, which run in a worker. alquerque.d.ts describes them.
import { nodeModule } from "./node.js";

// A hint searches as much as level 10, with the weights of the game's bot.
const hintSpec = "alphabeta:nodes=20000";

export async function load() {
  // Bundlers know a worker only by this very spelling.
  const worker = globalThis.Worker ? new Worker(new URL("./worker.js", import.meta.url), { type: "module" }) : await nodeWorker("./worker.js");
  const connection = new Connection(worker);
  return new Engine(connection, await connection.ask("settings"));
}

// nodeWorker gives Node's worker the handlers of a browser's. It inherits no flags: some are for the main script alone.
async function nodeWorker(name) {
  const worker = new (await nodeModule("worker_threads")).Worker(new URL(name, import.meta.url), { execArgv: [] });
  return worker.on("message", (data) => worker.onmessage({ data })).on("error", (error) => worker.onerror(error));
}

const errorOf = ({ name = "Error", message }) => Object.assign(new Error(message), { name });

// Connection pairs the worker's answers with their questions.
class Connection {
  #worker;
  #waiting = new Map();
  #sent = 0;
  #failure = null;

  constructor(worker) {
    this.#worker = worker;
    worker.onerror = ({ message }) => this.close(message ? { message } : { name: "NetworkError", message: "The engine's script could not be loaded" });
    worker.onmessage = ({ data: { id, value, error, fatal } }) => {
      if (fatal) this.close(fatal);
      else this.#settle(id, error && errorOf(error), value);
    };
  }

  async ask(task, request, signal) {
    if (this.#failure) throw this.#failure;
    signal?.throwIfAborted();
    const id = ++this.#sent;
    const cancel = () => {
      this.#worker.postMessage({ id, task: "cancel" });
      this.#settle(id, signal.reason);
    };
    signal?.addEventListener("abort", cancel);
    this.#worker.ref?.();
    this.#worker.postMessage({ id, task, request });
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }))
      .finally(() => signal?.removeEventListener("abort", cancel));
  }

  close(reason) {
    this.#failure ??= errorOf(reason);
    for (const id of this.#waiting.keys()) this.#settle(id, this.#failure);
    this.#worker.terminate();
  }

  #settle(id, error, value) {
    if (error === undefined) this.#waiting.get(id)?.resolve(value);
    else this.#waiting.get(id)?.reject(error);
    this.#waiting.delete(id);
    // An idle worker does not keep Node running.
    if (!this.#waiting.size) this.#worker.unref?.();
  }
}

class Engine {
  #connection;
  #settings;

  constructor(connection, settings) {
    this.#connection = connection;
    this.#settings = settings;
    this.bots = settings.bots.map(({ name }) => name);
    this.quietLimit = settings.quiet_limit;
    this.logURL = settings.log_url;
  }

  async newGame({ bot = this.bots[0], botSide = "white", seed = randomSeed(), id = randomID(), fen, moves = [] } = {}) {
    const entry = this.#settings.bots.find(({ name }) => name === bot);
    if (!entry) throw new RangeError(`there is no bot "${bot}" (accepted: ${this.bots.join(", ")})`);
    if (botSide !== "black" && botSide !== "white") throw new RangeError(`botSide cannot be "${botSide}" (accepted: black, white)`);
    if (!Array.isArray(moves)) throw new TypeError("moves must be an array");
    const setup = { connection: this.#connection, entry, botSide, seed: seedText(seed), id: String(id) };
    const game = await replay(setup, fen === undefined ? fen : String(fen), moves);
    // The weights load while a person thinks. If that fails, the search that needs them says so.
    this.#connection.ask("prepare", entry).catch(() => {});
    return game;
  }

  async pick({ fen, path = [], point }) {
    return this.#connection.ask("pick", { fen: String(fen), points: [...path, point].map(String) });
  }

  close() {
    this.#connection.close({ message: "the engine has been closed" });
  }
}

const randomSeed = () => crypto.getRandomValues(new BigUint64Array(1))[0];

// Browsers offer crypto.randomUUID only over HTTPS.
const randomID = () => [randomSeed(), randomSeed()].map((half) => half.toString(16).padStart(16, "0")).join("-");

// seedText refuses a Number past 2 ** 53, which has already lost its last digits.
function seedText(seed) {
  const exact = /^\d+$/.test(seed) && (typeof seed !== "number" || Number.isSafeInteger(seed));
  if (!exact || BigInt(seed) >> 64n) {
    throw new RangeError(`the seed cannot be ${seed} (accepted: a whole number below 2 ** 64; from 2 ** 53 on, as a BigInt or a string)`);
  }
  return String(BigInt(seed));
}

async function replay(setup, fen, moves) {
  return new Game(setup, await setup.connection.ask("describe", { fen, moves: Array.from(moves, String) }));
}

// Game is a game up to some move. It never changes.
class Game {
  #setup;

  constructor(setup, { start, moves, legalMoves, board }, outcome) {
    this.#setup = setup;
    const { entry, botSide, seed, id } = setup;
    outcome ??= board.ending ? { result: board.result, ending: board.ending } : null;
    Object.assign(this, { id, bot: entry.name, botSide, seed, start, board, fen: board.fen, side: board.side, outcome });
    this.moves = Object.freeze(moves);
    this.legalMoves = outcome ? [] : legalMoves;
    Object.freeze(this);
  }

  async play(move) {
    this.#refuseIfOver();
    return replay(this.#setup, this.start, [...this.moves, move]);
  }

  async botMove({ signal } = {}) {
    return this.#search({ bot: this.#setup.entry, seed: this.seed, fen: this.start, moves: this.moves }, signal);
  }

  async hint({ signal } = {}) {
    return this.#search({ bot: { ...this.#setup.entry, spec: hintSpec }, seed: "0", fen: this.fen, moves: [] }, signal);
  }

  resign() {
    this.#refuseIfOver();
    return new Game(this.#setup, this, { result: this.botSide, ending: "resignation" });
  }

  record({ player = "visitor", ...tags } = {}) {
    const { id, bot, botSide, seed, start, moves, outcome } = this;
    // Records tell players apart by name alone.
    const person = player === bot ? `${player} (visitor)` : player;
    const [black, white] = botSide === "black" ? [bot, person] : [person, bot];
    const facts = { format_version: 1, black, white, start, quiet_limit: this.board.quiet_limit, moves, result: "unfinished", ...outcome };
    const defaults = { date: new Date().toISOString().slice(0, 10), level: this.#setup.entry.level ?? bot, computer: botSide, seed };
    return { ...facts, ...defaults, game_uuid: id, ...this.#setup.entry.tags, ...tags, ...facts };
  }

  #search(request, signal) {
    this.#refuseIfOver();
    return this.#setup.connection.ask("search", request, signal);
  }

  #refuseIfOver() {
    if (this.outcome) throw errorOf({ name: "RuleError", message: `the game is over (${this.outcome.ending})` });
  }
}
