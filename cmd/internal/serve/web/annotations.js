// The comments and variations that a pasted game came with.
import { $, element } from "./dom.js";

// drawAnnotations lists them all. show(moves, ply) puts a line from the game's start on the board, after so many of its moves.
export function drawAnnotations({ moves, annotations = [] }, firstSide, show) {
  const offset = firstSide === "white" ? 1 : 0;
  const number = (ply) => `${((ply + offset) >> 1) + 1}${(ply + offset) % 2 ? "…" : "."}`;
  const row = (className, text, comment = "", onclick) =>
    element("li", { className }, element("button", { className: "link", onclick }, text), " ", comment);
  $("#annotations ul").replaceChildren(...annotations.flatMap(({ glyph = "", comment, variations = [] }, ply) => [
    ...(glyph || comment || variations.length ? [row("", moves[ply] ? `${number(ply)} ${moves[ply]}${glyph}` : "Start", comment, () => show(moves, ply + 1))] : []),
    ...variations.map((variation) => row("variation", `${number(ply)} ${variation.moves.join(" ")}`, variation.comment,
      () => show([...moves.slice(0, ply), ...variation.moves], ply + 1))),
  ]));
}
