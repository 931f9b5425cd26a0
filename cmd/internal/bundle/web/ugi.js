// "node ugi.js NAME" is the bundled bot of that name as a UGI engine. It plays as it does in
// the page: by its own limits, whatever nodes, depth or movetime a "go" asks for.
import { createInterface } from "node:readline";
import { start } from "./runtime.js";

// The bot's own keys are fixed, so only these options are offered.
const offered = /^(set)?option\s+name\s+(GameSeed|QuietLimit)(\s|$)/i;

function end(error) {
  if (error) console.error(`ugi.js: ${error}`);
  process.stdout.write("", () => process.exit(error ? 2 : 0));
}

function write(text) {
  const lines = text.split(/(?<=\n)/).filter((line) => !line.startsWith("option ") || offered.test(line));
  process.stdout.write(lines.join(""));
}

async function serve(name) {
  const { settings, call, loadWeights } = await start(() => end("the engine has stopped"));
  const bot = settings.bots.find((bot) => bot.name === name);
  if (!bot) throw new Error(`name one of the bots: ${settings.bots.map((bot) => JSON.stringify(bot.name)).join(", ")}`);
  await loadWeights(bot.weights);
  const { send } = call("serveUGI", { bot, write, done: ({ error }) => end(error) });

  // The engine cannot read while it searches, so "go infinite" starts only with the next command.
  let postponed = "";
  for await (const text of createInterface({ input: process.stdin })) {
    const line = text.trim();
    const [command, ...words] = line.split(/\s+/);
    if (postponed && command !== "isready") {
      send(postponed);
      postponed = "";
    }
    if (command === "setoption" && !offered.test(line)) {
      write("info string error: setoption: a bundled bot is fixed (accepted: GameSeed, QuietLimit)\n");
    } else if (command !== "go") {
      send(`${line}\n`);
    } else {
      const go = `${line.replace(/\s((nodes|depth|movetime)\s+\d+|infinite)\b/g, "")}\n`;
      if (words.includes("infinite")) postponed = go;
      else send(go);
    }
  }
  send(postponed);
  end();
}

serve(process.argv[2]).catch((error) => end(error.message));
