// A game in the address of the analysis view. Mail and chat programs cut long links
// off, so what a board needs comes first, and a cut link gives as much as it holds.
import { request, Failure } from "./api.js";
import { address } from "./dom.js";
import { resultText } from "./text.js";

export function analysisAddress({ start, black, white, opening_plies, moves, result, ending, id, pair, tags, note, annotations }, { tried, ply, flip }) {
  return address("analysis", {
    start, black, white, opening_plies, moves: moves.join(" "), result, ending,
    tried: tried?.join(" "), ply: ply?.toString(), flip, id, pair, tags: tags && JSON.stringify(tags), note,
    annotations: annotations && JSON.stringify(annotations),
  });
}

// sideLine returns a record of other moves from a game's start.
export const sideLine = ({ start, black, white }, moves) => ({ start, black, white, moves });

// readAddress returns the game and the side line, each with its boards, and says what was left out.
export async function readAddress(query, signal) {
  const replay = (record) => request("replay", { body: { ...record, partial: true }, signal });
  let record = {};
  let problem = "";
  try {
    record = await recordIn(query, signal);
  } catch (error) {
    if (!(error instanceof Failure) || error.temporary) throw error;
    problem = error.message;
  }
  const main = await replay(record);
  const tried = query.has("tried") && !main.fault ? await replay(sideLine(main.game, movesIn(query, "tried"))) : main;
  const fault = main.fault ?? tried.fault ?? (query.has("annotations") && !record.annotations && "Its comments and variations are missing.");
  if (fault) problem = `This link may have been cut off, so the board shows only the part that could be read. ${fault}`;
  return { main, line: startsWith(main.game.moves, tried.game.moves) ? main : tried, problem };
}

export const startsWith = (moves, first) => first.every((move, i) => move === moves[i]);

const movesIn = (query, key) => query.get(key)?.split(" ").filter(Boolean) ?? [];

function recordIn(query, signal) {
  const part = (key) => encodeURIComponent(query.get(key) ?? "");
  if (query.has("stored")) return request(`dataset/games/${part("stored")}`, { signal });
  if (query.has("game")) return request(`games/${part("game")}/record?round=${part("round")}`, { signal });
  const record = { moves: movesIn(query, "moves"), tags: tagsIn(query), annotations: jsonIn(query, "annotations") };
  for (const key of ["start", "black", "white", "ending", "note"]) record[key] = query.get(key) ?? "";
  for (const key of ["id", "pair", "opening_plies"]) record[key] = /^\d{1,15}$/.test(query.get(key)) ? Number(query.get(key)) : 0;
  if (typeof resultText(query.get("result")) === "string") record.result = query.get("result");
  return record;
}

const tagsIn = (query) => Object.fromEntries(Object.entries(jsonIn(query, "tags") ?? {}).map(([name, value]) => [name, String(value)]));

function jsonIn(query, key) {
  try {
    return JSON.parse(query.get(key));
  } catch {
    return null;
  }
}
