// What this browser remembers: its seats, and the last choices of a new game.

const seatPrefix = "alquerque.seat.";
const choicesKey = "alquerque.choices";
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

export const tokenOf = (id) => read(seatPrefix + id)?.token;

export const keepSeat = ({ id, token }) => write(seatPrefix + id, { token, since: Date.now() });

export function forgetSeat(id) {
  if (!unstored.delete(seatPrefix + id) && read(seatPrefix + id)) localStorage.removeItem(seatPrefix + id);
}

// seatedGames returns the ids of the games with a seat here, the newest first.
export function seatedGames() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(seatPrefix));
    return keys.sort((a, b) => read(b).since - read(a).since).map((key) => key.slice(seatPrefix.length));
  } catch {
    return [];
  }
}

export const choices = () => read(choicesKey) ?? {};

export const keepChoices = (changed) => write(choicesKey, { ...choices(), ...changed });
