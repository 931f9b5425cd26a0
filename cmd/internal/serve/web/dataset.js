// The view of the served dataset's games. The address holds the filters and the page.
import { insist, onFailure } from "./api.js";
import { $, address, element, keepingFocus, setText, showAlert } from "./dom.js";
import { counted, playerName, resultText } from "./text.js";

const forBot = { won: "Won by the bot", lost: "Lost by the bot", mistake: "Lost by its own mistake" };

export async function openDataset({ query, signal, go }) {
  const list = () => insist(`dataset/games?${query}`, { signal, untimed: true }, showAlert);
  let listing = await list();
  const chosen = Object.fromEntries(query);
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
  draw(listing, chosen, go);

  // Each request has the server look at some more of the lost games.
  (async () => {
    while (listing.other_losses?.pending) draw((listing = await list()), chosen, go);
  })().catch(onFailure(showAlert));
}

function draw({ name, games, matching, total, page_size, other_losses }, chosen, go) {
  const offset = Number(chosen.offset ?? 0);
  setText("#dataset-name", `Dataset “${name}”`);
  const among = matching === total ? "" : `, out of ${total.toLocaleString("en")}`;
  setText("#dataset-count", games.length ? `${offset + 1}–${offset + games.length} of ${counted(matching, "game")}${among}` : `No games${among}`);
  setText("#dataset-note", other_losses ? otherLossesText(other_losses) : "");
  const rows = $("#dataset tbody");
  const content = JSON.stringify(games);
  if (rows.dataset.content !== content) keepingFocus("#dataset tbody a", () => rows.replaceChildren(...games.map((game) => row(game, go))));
  rows.dataset.content = content;
  for (const [button, to] of [[$("#earlier"), offset - page_size], [$("#later"), offset + page_size]]) {
    const exists = to > -page_size && (to < offset || to < matching);
    button.ariaDisabled = String(!exists);
    button.onclick = () => exists && go(address("dataset", { ...chosen, offset: Math.max(0, to) }));
  }
}

function otherLossesText({ opening, off_the_board, unproved, pending }) {
  const others = [
    [opening, "already lost before its first move"],
    [off_the_board, "resigned or forfeited in a position that was not lost"],
    [unproved, "whose cause could not be proved"],
  ].filter(([n]) => n).map(([n, why]) => `${counted(n, "game")} ${why}`);
  return [
    "In these games the bot is proved to have had a draw or a win.",
    others.length && `Not listed: ${others.join("; ")}.`,
    pending && `Still looking at ${counted(pending, "lost game")}…`,
  ].filter(Boolean).join(" ");
}

function fill(select, options, value = "") {
  select.replaceChildren(new Option("Any", ""), ...options.map((option) => new Option(...option)));
  select.value = value;
}

function row(game, go) {
  const { id, result, ending = "", plies, mistake } = game;
  const href = `#analysis?stored=${id}`;
  const detail = mistake ? element("a", { href: `${href}&ply=${mistake - 1}`, className: "mistake" }, "Mistake") : ending;
  const player = (side) => element("td", { className: result === side ? "name winner" : "name" },
    element("span", { className: `disc ${side}` }), playerName(game[side]));
  return element("tr", { onclick: ({ target }) => target.matches("a") || go(href) },
    element("td", {}, element("a", { href, ariaLabel: `Analyse game ${id}` }, String(id))),
    player("black"),
    player("white"),
    element("td", {}, resultText(result), element("small", {}, detail)),
    element("td", { className: "number wide" }, String(plies)),
    element("td", { className: "number" }, element("a", { href: `api/dataset/games/${id}/pdn`, download: "", ariaLabel: `Game ${id} as PDN` }, "PDN")),
  );
}
