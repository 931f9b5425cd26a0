// Keeps up with a game on the server, through lost connections and restarts.
import { request, retryTime } from "./api.js";
import { pause, showAlert } from "./dom.js";
import { tokenOf } from "./storage.js";

const hiddenPollTime = 3000;
// A game that is gone comes back if the server is started again with its folder.
const gonePollTime = 10_000;

// follow calls onState(state, reset) for each change after a version, until the signal
// is aborted, and onGone() when the server no longer has the game. With reset, the state
// follows a lost connection and counts even if its version is not newer.
export async function follow(id, version, signal, { onState, onGone }) {
  let lost = false;
  let gone = false;
  while (!signal.aborted) {
    const woken = new AbortController();
    const round = AbortSignal.any([signal, woken.signal]);
    document.addEventListener("visibilitychange", () => woken.abort(), { signal: round });
    addEventListener("online", () => woken.abort(), { signal: round });
    try {
      // A browser has six connections to a server, so a hidden tab does not hold one.
      if (lost || document.hidden) await pause(gone ? gonePollTime : lost ? retryTime : hiddenPollTime, round);
      const after = lost || document.hidden ? 0 : version;
      const state = await request(`games/${id}?after=${after}`, { token: tokenOf(id), signal: round });
      if (lost) showAlert("");
      if (lost || state.version !== version) onState(state, lost || state.version < version);
      [version, lost, gone] = [state.version, false, false];
    } catch (error) {
      if (round.aborted) continue;
      if (error.status === undefined) throw error;
      if (error.status !== 404) showAlert(error.temporary && error.status !== 503 ? "The connection to the server is lost. Trying again…" : error.message);
      else if (!gone) onGone();
      [lost, gone] = [true, error.status === 404];
    } finally {
      woken.abort();
    }
  }
}
