// What this browser keeps: the visitor's name, the game in progress and the records of earlier games.

const mostRecords = 500;
// Bundles on one host share its storage.
const prefix = `alquerque:${new URL(".", import.meta.url).pathname}:`;
// This stands in when storage is forbidden or full.
const unsaved = new Map();

export function recall(key) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(prefix + key));
  } catch {
    return null;
  }
}

export function keep(key, value) {
  try {
    localStorage.setItem(prefix + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

// anonymousName tells one visitor's games from another's, and says nothing else about them.
export function anonymousName() {
  if (!recall("anonymous")) keep("anonymous", `visitor-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`);
  return recall("anonymous");
}

export const records = () => recall("records") ?? [];

export const asLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

// logGame keeps a record, and posts it if there is an address. As plain text, it needs no CORS on another host.
export function logGame(record, address) {
  keep("records", [...records(), record].slice(-mostRecords));
  if (!address) return;
  // A log that cannot be reached must not spoil the game.
  fetch(address, { method: "POST", mode: "no-cors", keepalive: true, body: asLines([record]) }).catch(() => {});
}
