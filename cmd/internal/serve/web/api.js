// Requests to the server.
import { pause } from "./dom.js";
import { pressEnded } from "./press.js";

// Failure is a refusal by the server or, with status 0, a lost connection.
export class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
    // A proxy answers 502 or 504 for a server that is away, and a busy server 503.
    this.temporary = [0, 502, 503, 504].includes(status);
  }
}

// timeout is longer than the server waits for a change, so only a dead connection uses it up.
const timeout = 35_000;
export const retryTime = 1000;

// request is send, but does not return in the middle of a click or a drag, because its callers redraw the page.
export const request = (route, options = {}) => send(route, options).finally(pressEnded).finally(() => options.signal?.throwIfAborted());

// send posts a body, if there is one, as JSON or as the bytes of a Blob.
export async function send(route, { body, token, signal, untimed } = {}) {
  const signals = [signal, !untimed && AbortSignal.timeout(timeout)].filter(Boolean);
  let response, content;
  try {
    response = await fetch(`api/${route}`, {
      method: body ? "POST" : "GET",
      headers: token ? { Authorization: `Bearer ${token}` } : {},
      body: body instanceof Blob ? body : body && JSON.stringify(body),
      signal: AbortSignal.any(signals),
    });
    content = await (response.headers.get("Content-Type") === "application/json" ? response.json() : response.blob());
  } catch {
    response = null;
  }
  signal?.throwIfAborted();
  if (!response) throw new Failure("The server does not answer.", 0);
  if (!response.ok) throw new Failure(content.error ?? `The server answered with status ${response.status}.`, response.status);
  return content;
}

// insist repeats a request through an outage. Meanwhile it gives onWait the reason, and at the end "".
export async function insist(route, options, onWait) {
  for (let waited = false; ; waited = true) {
    try {
      const content = await request(route, options);
      if (waited) onWait("");
      return content;
    } catch (error) {
      if (!error.temporary) throw error;
      onWait(`${error.message} Trying again…`);
      await pause(retryTime, options.signal);
    }
  }
}

// onFailure returns an error handler that passes a failure's message on. A request
// that was cancelled is no error, and any other exception is a fault of the page.
export const onFailure = (show) => (error) => {
  if (error instanceof Failure) show(error.message);
  else if (error.name !== "AbortError") throw error;
};
