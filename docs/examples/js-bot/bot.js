// The bot as a UGI engine: node bot.js [WEIGHTS.json]
const { START, successors, moveText, parseFEN } = require("./rules.js");
const { WEIGHTS } = require("./evaluation.js");
const { Search } = require("./search.js");

const MAX_DEPTH = 60;
const weights = { ...WEIGHTS };
if (process.argv[2]) {
  // The file is what "alquerque fit --table --out" writes.
  for (const term of JSON.parse(require("node:fs").readFileSync(process.argv[2])).terms) weights[term.feature] = Math.round(term.weight);
}
let quietLimit = 40, seed = 0, position = parseFEN(START);
let known = { line: "position startpos", position };
const legal = (p) => (p.quiet < quietLimit ? successors(p) : []);
const say = (text) => process.stdout.write(text + "\n");

function greet() {
  say("id name js-bot\nid author the alquerque project");
  for (const [name, value] of Object.entries(weights)) say(`option name ${name} type spin default ${value} min -500 max 500`);
  say("option name QuietLimit type spin default 40 min 1 max 200\noption name GameSeed type string default 0\nugiok");
}

function setOption([, , name, , value]) {
  if (name === "QuietLimit") quietLimit = Number(value);
  else if (name === "GameSeed") seed = Number(value.slice(-9));
  else if (Object.hasOwn(weights, name)) weights[name] = Number(value);
}

// Each command of a game repeats the one before with more moves, and only those need playing.
function setPosition(line) {
  if (!line.startsWith(known.line + " ") || !known.line.includes(" moves ")) {
    const start = line.split(" moves")[0];
    known = { line: start, position: parseFEN(start.includes("startpos") ? START : start.replace("position fen", "")) };
  }
  let p = known.position;
  for (const text of line.slice(known.line.length).match(/[a-e][1-5]\S+/g) ?? []) {
    p = legal(p).find((after) => moveText(after) === text);
    if (!p) return say(`info string error: ${text} is not legal`);
  }
  position = p;
  known = { line, position };
}

async function go(words, request) {
  const limit = (name, otherwise) => (words.includes(name) ? Number(words[words.indexOf(name) + 1]) : otherwise);
  const player = position.black ? "p1" : "p2", clock = limit(player + "time", Infinity);
  const deadline = performance.now() + limit("movetime", Math.min(clock / 4, clock / 30 + limit(player + "inc", 0) / 2));
  const search = new Search(Object.values(weights), quietLimit, limit("nodes", Infinity));
  for (const _ of search.deepen(position, limit("depth", MAX_DEPTH), seed)) {
    await new Promise(setImmediate);
    if (request.stopped || search.nodes >= search.maxNodes || performance.now() >= deadline) break;
  }
  while (words.includes("infinite") && !request.stopped) await new Promise((resume) => setTimeout(resume, 5));
  if (!legal(position).length) return say("bestmove none");
  const { after, score, depth } = search.best;
  say(`info depth ${depth} score cp ${score} nodes ${search.nodes}\nbestmove ${moveText(after)}`);
}

const perft = (p, depth) => (depth ? legal(p).reduce((sum, after) => sum + perft(after, depth - 1), 0) : 1);

function query([, question, depth]) {
  if (question === "moves") return say(["response", ...legal(position).map(moveText)].join(" "));
  if (question === "perft") return say(`response ${perft(position, Number(depth))}`);
  const ending = new Search([], quietLimit).ending(position, 0);
  const result = ending === null ? "none" : ending === 0 ? "draw" : position.black ? "p2win" : "p1win";
  say(`response ${{ gameover: ending !== null, p1turn: position.black, result }[question]}`);
}

let latest = {}; // the last go, which stop ends
let searching = Promise.resolve(); // commands that change the position wait for the search
require("node:readline").createInterface({ input: process.stdin }).on("line", (text) => {
  const words = text.trim().split(/\s+/), inTurn = (command) => (searching = searching.then(command));
  switch (words[0]) {
    case "ugi": return greet();
    case "isready": return say("readyok");
    case "stop": return (latest.stopped = true);
    case "quit": return process.exit();
    case "setoption": return inTurn(() => setOption(words));
    case "position": return inTurn(() => setPosition(words.join(" ")));
    case "query": return inTurn(() => query(words));
    case "go": return inTurn(go.bind(null, words, (latest = { stopped: false })));
  }
});
