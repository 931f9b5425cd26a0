// Requests to the server.

// Failure is a refusal by the server or, with status 0, a lost connection.
export class Failure extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

// patience is longer than the server waits for a change, so only a dead connection uses it up.
const patience = 35_000;

// request sends a body, if there is one, as JSON or as the bytes of a Blob.
export async function request(route, { body, token, signal, patient } = {}) {
  const signals = [signal, !patient && AbortSignal.timeout(patience)].filter(Boolean);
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
    signal?.throwIfAborted();
    throw new Failure("The server does not answer.", 0);
  }
  signal?.throwIfAborted();
  if (!response.ok) throw new Failure(content.error ?? `The server answered with status ${response.status}.`, response.status);
  return content;
}

// telling returns an error handler that passes a failure's message on. A request
// that was called off is no error, and any other exception is a fault of the page.
export const telling = (tell) => (error) => {
  if (error instanceof Failure) tell(error.message);
  else if (error.name !== "AbortError") throw error;
};
