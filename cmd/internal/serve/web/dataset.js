// The view of the served dataset's games. The address holds the filters and the page.
import { request } from "./api.js";
import { $, address, element, setText } from "./dom.js";
import { counted, playerName, resultText } from "./text.js";

const forBot = { won: "Won by the bot", lost: "Lost by the bot" };

export async function openDataset({ query, signal, go }) {
  const listing = await request(`dataset/games?${query}`, { signal });
  const chosen = Object.fromEntries(query);
  const offset = Number(chosen.offset ?? 0);
  const { games, matching, total, page_size } = listing;
  const form = $("#filters");

  const results = ["black", "white", "draw", "unfinished"].map((result) => [resultText(result), result]);
  if (chosen.bot) results.unshift(...Object.entries(forBot).map(([result, text]) => [text, result]));
  fill(form.elements.bot, listing.bots.map((name) => [playerName(name), name]), chosen.bot);
  fill(form.elements.result, results, chosen.result);
  fill(form.elements.ending, listing.endings.map((ending) => [ending, ending]), chosen.ending);
  form.onchange = () => {
    const { bot, result, ending } = Object.fromEntries(new FormData(form));
    go(address("dataset", { bot, result: (bot || !forBot[result]) && result, ending }));
  };

  setText("#dataset-name", `Dataset “${listing.name}”`);
  const among = matching === total ? "" : `, out of ${total.toLocaleString("en")}`;
  setText("#dataset-count", games.length ? `${offset + 1}–${offset + games.length} of ${counted(matching, "game")}${among}` : `No games${among}`);
  $("#dataset tbody").replaceChildren(...games.map((game) => row(game, go)));
  for (const [button, to] of [[$("#earlier"), offset - page_size], [$("#later"), offset + page_size]]) {
    button.disabled = to <= -page_size || (to > offset && to >= matching);
    button.onclick = () => go(address("dataset", { ...chosen, offset: Math.max(0, to) }));
  }
}

function fill(select, options, value = "") {
  select.replaceChildren(new Option("Any", ""), ...options.map((option) => new Option(...option)));
  select.value = value;
}

function row(game, go) {
  const { id, result, ending = "", plies } = game;
  const href = `#analysis?stored=${id}&ply=0`;
  const player = (side) => element("td", { className: result === side ? "name winner" : "name" },
    element("span", { className: `disc ${side}` }), playerName(game[side]));
  return element("tr", { onclick: ({ target }) => target.matches("a") || go(href) },
    element("td", {}, element("a", { href, ariaLabel: `Analyse game ${id}` }, String(id))),
    player("black"),
    player("white"),
    element("td", {}, resultText(result), element("small", {}, ending)),
    element("td", { className: "number wide" }, String(plies)),
    element("td", { className: "number" }, element("a", { href: `api/dataset/games/${id}/pdn`, download: "", ariaLabel: `Game ${id} as PDN` }, "PDN")),
  );
}
