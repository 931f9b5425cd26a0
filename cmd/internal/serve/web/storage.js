// What this browser remembers: its seats, and the last choices of a new game.

const seatPrefix = "alquerque.seat.";
const choicesKey = "alquerque.choices";
const mostSeats = 3000;
// unstored is used where storage is turned off or full.
const unstored = new Map();

function read(key) {
  try {
    return unstored.get(key) ?? JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {
    unstored.set(key, value);
  }
}

export const tokenOf = (id) => read(seatPrefix + id)?.token ?? history.state?.[seatPrefix + id];

// pinSeat also ties a seat to the tab's address, so that it survives a reload without storage.
export const pinSeat = (id) => history.replaceState({ [seatPrefix + id]: tokenOf(id) }, "");

export const newToken = () => [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

export const keepSeat = ({ id, token }) => write(seatPrefix + id, { token, since: Date.now() });

// seats returns the newest seats, as many as fit in a request. None is ever forgotten: a
// server that lacks a game today may be started with its folder tomorrow.
export function seats() {
  const keys = [...new Set([...storedKeys(), ...unstored.keys()])].filter((key) => key.startsWith(seatPrefix));
  const all = keys.map((key) => ({ id: key.slice(seatPrefix.length), ...read(key) }));
  return all.sort((a, b) => b.since - a.since).slice(0, mostSeats).map(({ id, token }) => ({ id, token }));
}

function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

// choices has the visitor's own name apart from the two of a shared device. Choices that
// were stored without first_name used name for Black there.
export function choices() {
  const kept = read(choicesKey) ?? {};
  return kept.mode === "shared" && !("first_name" in kept) ? { ...kept, name: "", first_name: kept.name } : kept;
}

export const keepChoices = (changed) => write(choicesKey, { ...choices(), ...changed });
