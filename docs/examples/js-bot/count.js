// Adds the bot's features to the rows of "alquerque positions": node count.js positions.jsonl > features.csv
const { parseFEN } = require("./rules.js");
const { WEIGHTS, features } = require("./evaluation.js");

const lines = [["opening", "result", "value", ...Object.keys(WEIGHTS)].join()];
const flush = () => lines.length && console.log(lines.splice(0).join("\n"));
require("node:readline").createInterface({ input: require("node:fs").createReadStream(process.argv[2]) }).on("line", (line) => {
  const row = JSON.parse(line);
  if (lines.push([row.opening, row.result, row.value, ...features(parseFEN(row.fen))].join()) === 1000) flush();
}).on("close", flush);
