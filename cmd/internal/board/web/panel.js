// The players' bars and the move list.
import { $, element, setText } from "./dom.js";
import { counted, opponent, title } from "./text.js";

// drawPlayers takes for each side a name, and perhaps a note and a word for its turn.
export function drawPlayers(players = {}, view, { flipped, over }) {
  const near = flipped ? "white" : "black";
  for (const [bar, side] of [["#near", near], ["#far", opponent(near)]]) {
    const { name, note = "", turn = "to move" } = players[side] ?? {};
    $(bar).replaceChildren(
      element("span", { className: `disc ${side}`, role: "img", ariaLabel: title(side) }),
      element("b", { title: name ?? "" }, name || title(side)),
      element("span", { className: "faint" }, note),
      element("span", { className: "turn", hidden: Boolean(over) || view.side !== side }, turn),
      element("span", { className: "faint count" }, counted(view[side].length, "piece")),
    );
  }
}

// drawMoves lists moves, of which the first is by firstSide and the first `shown` are on
// the board. The first `given` are the opening's, and those from triedFrom on are not the
// game's. A move's note may have a mark, a comment and turn. With goTo they are buttons.
export function drawMoves(moves, firstSide, { shown = moves.length, given = 0, triedFrom = Infinity, notes = [], goTo } = {}) {
  const list = $("#moves");
  const hadFocus = list.contains(document.activeElement);
  const cells = moves.map((move, ply) => {
    const { mark = "", comment = "", turn } = notes[ply] ?? {};
    const kinds = { move: true, given: ply < given, tried: ply >= triedFrom, marked: mark, turning: turn };
    return element(goTo ? "button" : "span", {
      className: Object.keys(kinds).filter((kind) => kinds[kind]).join(" "),
      title: kinds.given ? "Given by the opening" : turn ? `The turning point. ${comment}` : comment,
      ariaCurrent: ply === shown - 1 ? "step" : null,
      ...(goTo && { tabIndex: -1, onclick: () => goTo(ply + 1) }),
    }, move + mark);
  });
  const current = cells[shown - 1];
  if (firstSide === "white" && moves.length) cells.unshift(element("span", {}, "…"));
  const rows = [];
  while (cells.length) rows.push(element("li", {}, element("span", {}, `${rows.length + 1}.`), ...cells.splice(0, 2)));
  list.replaceChildren(...rows);
  list.scrollTo(current ? { left: current.offsetLeft - list.clientWidth / 2, top: current.offsetTop - list.clientHeight / 2 } : { left: 0, top: 0 });
  if (hadFocus) list.focus({ preventScroll: true });
  setText("#last", moves[shown - 1] ?? "none");
}
