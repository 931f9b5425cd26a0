// The visitor's games, and their way to the site's log.
//
// Each game has a key of its own, so tabs never write over each other's. Under it stand the latest
// record, the time of that, and whether the log still lacks it. A record may be posted twice, as when
// the page closes before the answer comes, and import counts it once.
import { nextTry } from "./retry.js";
import { inBrowser } from "./storage.js";

const mostGames = 500;
const keyOf = (id) => `game:${id}`;

export const storedGame = (id) => inBrowser.get(keyOf(id));

function storedGames() {
  const games = inBrowser.keys().filter((key) => key.startsWith(keyOf(""))).map((key) => inBrowser.get(key));
  return games.filter(Boolean).sort((a, b) => a.time - b.time);
}

// Earlier bundles kept their records in one list.
export const records = () => [...inBrowser.get("records") ?? [], ...storedGames().map(({ record }) => record)];

export const asLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export class Log {
  #address;
  // posting holds the lines that await an answer.
  #posting = new Set();
  #failures = 0;
  #retry = null;

  // Without an address, it only keeps the games.
  constructor(address) {
    this.#address = address;
    for (const { record, unsent } of storedGames().slice(0, -mostGames)) {
      if (!unsent) inBrowser.remove(keyOf(record.game_uuid));
    }
    // A phone may end a hidden page without another word.
    document.addEventListener("visibilitychange", () => document.hidden && this.send());
    addEventListener("pagehide", () => this.send());
    this.send();
  }

  // keep returns the time under which a record is stored.
  keep(record) {
    const stored = storedGame(record.game_uuid);
    if (stored && asLines([stored.record]) === asLines([{ ...record, date: stored.record.date }])) return stored.time;
    const time = Math.max(Date.now(), (stored?.time ?? 0) + 1);
    inBrowser.set(keyOf(record.game_uuid), { record, time, unsent: Boolean(this.#address) });
    return time;
  }

  // send posts what the log lacks, the latest first, and goes on trying until it has arrived.
  async send() {
    const unsent = this.#address ? storedGames().filter(({ unsent }) => unsent).reverse() : [];
    const failed = (await Promise.all(unsent.map((game) => this.#deliver(game)))).includes(false);
    if (!failed) return;
    this.#retry ??= nextTry(++this.#failures).then(() => {
      this.#retry = null;
      this.send();
    });
  }

  async #deliver({ record, time }) {
    const line = asLines([record]);
    if (this.#posting.has(line)) return true;
    this.#posting.add(line);
    const arrived = await this.#post(line);
    this.#posting.delete(line);
    if (!arrived) return false;
    this.#failures = 0;
    if (storedGame(record.game_uuid)?.time === time) inBrowser.set(keyOf(record.game_uuid), { record, time });
    return true;
  }

  // As plain text, a record needs no CORS to reach another host. But without CORS that host's
  // answer is hidden, and any answer must count as success. The first post finds out which it is.
  async #post(body) {
    const key = `mode:${this.#address}`;
    const known = new URL(this.#address, location).origin === location.origin ? "cors" : inBrowser.get(key);
    for (const mode of known ? [known] : ["cors", "no-cors"]) {
      const response = await fetch(this.#address, { method: "POST", mode, keepalive: true, body }).catch(() => null);
      if (!response) continue;
      inBrowser.set(key, mode);
      return response.ok || response.type === "opaque";
    }
    return false;
  }
}
