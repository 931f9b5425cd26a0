// Serves a folder that is or holds a bundle, and adds each game that is posted to an address
// ending in /games to a log: node server.mjs site games.jsonl [PORT]
import { appendFile, readFile, stat } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, resolve } from "node:path";

const [folder = "site", log = "games.jsonl", port = 8000] = process.argv.slice(2);
const types = {
  ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css",
  ".svg": "image/svg+xml", ".json": "application/json", ".wasm": "application/wasm",
};
const longestRecord = 65536;

async function keepGame(request, response) {
  let text = "";
  for await (const part of request.setEncoding("utf8")) {
    if ((text += part).length > longestRecord) throw new Error("too long");
  }
  // Writing it anew keeps a record on one line. Import checks its moves.
  const line = `${JSON.stringify(JSON.parse(text))}\n`;
  try {
    await appendFile(log, line);
    response.writeHead(204).end();
  } catch (error) {
    console.error(`A game could not be written, so the page will send it again: ${error.message}`);
    response.writeHead(500).end();
  }
}

async function sendFile(request, response) {
  const [address] = request.url.split("?");
  const name = decodeURIComponent(address);
  const path = join(folder, name, name.endsWith("/") ? "index.html" : "");
  // No part of a path starts with a dot, so nothing hidden or above the folder is served.
  if (/(^|[/\\])\./.test(name) || resolve(path) === resolve(log)) throw new Error("not public");
  if ((await stat(path)).isDirectory()) return response.writeHead(302, { Location: `./${address.split("/").at(-1)}/` }).end();
  const content = await readFile(path);
  response.writeHead(200, { "Content-Type": types[extname(path)] ?? "text/plain" }).end(content);
}

const server = createServer((request, response) => {
  const [handle, failure] = request.method === "POST" && request.url.endsWith("/games") ? [keepGame, 400] : [sendFile, 404];
  handle(request, response).catch(() => response.writeHead(failure).end());
});
server.listen(port, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/`));
