// Serves a bundle, and adds each game that its page posts to a log: node server.mjs site games.jsonl [PORT]
import { appendFile, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const [folder = "site", log = "games.jsonl", port = 8000] = process.argv.slice(2);
const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".json": "application/json", ".wasm": "application/wasm" };
const longestRecord = 65536;

async function keepGame(request, response) {
  let text = "";
  for await (const part of request.setEncoding("utf8")) {
    if ((text += part).length > longestRecord) throw new Error("too long");
  }
  // Writing it anew keeps a record on one line. Import checks its moves.
  await appendFile(log, `${JSON.stringify(JSON.parse(text))}\n`);
  response.writeHead(204).end();
}

async function sendFile(request, response) {
  const name = request.url.split("?")[0].slice(1) || "index.html";
  if (!/^\w[\w.-]*$/.test(name)) throw new Error("not a file of the bundle");
  const content = await readFile(join(folder, name));
  response.writeHead(200, { "Content-Type": types[extname(name)] ?? "text/plain" }).end(content);
}

const server = createServer((request, response) => {
  const [handle, failure] = request.method === "POST" && request.url === "/games" ? [keepGame, 400] : [sendFile, 404];
  handle(request, response).catch(() => response.writeHead(failure).end());
});
server.listen(port, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/`));
