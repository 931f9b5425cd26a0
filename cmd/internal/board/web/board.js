// Draws the board that package view describes, and animates its moves.
import { $, element } from "./dom.js";
import { opponent } from "./text.js";

const files = [..."abcde"];
const ranks = [..."12345"];
// In hundredths of the board's side, as in the drawing of its lines.
const margin = 12;
const spacing = 19;
const hopTime = 230;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

const lines = "M12 12H88V88H12zM31 12V88M50 12V88M69 12V88M12 31H88M12 50H88M12 69H88M12 12L88 88M88 12L12 88M50 12L88 50L50 88L12 50z";

export class Board {
  root = $("#board");
  buttons = new Map();
  flipped = false;
  #view = null;
  #animationEnd = 0;

  constructor() {
    this.root.append(...layers());
    for (const point of ranks.toReversed().flatMap((rank) => files.map((file) => file + rank))) {
      const parts = ["victim", "piece"].map((className) => element("span", { className }));
      const button = element("button", { className: "point", tabIndex: point === "c3" ? 0 : -1 }, ...parts);
      button.dataset.point = point;
      this.buttons.set(point, button);
      this.root.append(button);
    }
    this.flip(false);
  }

  // cell returns a point's column and row on the screen.
  cell(point) {
    const [column, row] = [files.indexOf(point[0]), 4 - ranks.indexOf(point[1])];
    return this.flipped ? [4 - column, 4 - row] : [column, row];
  }

  pointAt(column, row) {
    return [...this.buttons.keys()].find((point) => String(this.cell(point)) === String([column, row]));
  }

  pieceOn(point) {
    return this.buttons.get(point).lastChild;
  }

  flip(flipped) {
    this.flipped = flipped;
    for (const [point, { style }] of this.buttons) {
      [style.left, style.top] = this.#centre(point).map((at) => `${at - spacing / 2}%`);
    }
    $("#files").textContent = (flipped ? files.toReversed() : files).join("");
    $("#ranks").textContent = (flipped ? ranks.toReversed() : ranks).join("");
    this.#trace("#trail", this.#view?.last?.path.map((point) => this.#centre(point)));
    this.hint();
  }

  // draw marks the movable pieces only if the board is active.
  draw(view, active) {
    if (view.fen !== this.#view?.fen) this.#stopAnimations();
    this.#view = view;
    const { path = [], taken = [] } = view.last ?? {};
    const victim = opponent(view.black.includes(path.at(-1)) ? "black" : "white");
    for (const [point, button] of this.buttons) {
      const piece = ["black", "white"].find((side) => view[side].includes(point));
      const marks = {
        held: point === view.path.at(-1),
        movable: active && view.movable.includes(point),
        target: view.targets.includes(point),
        origin: point === path[0],
        arrival: point === path.at(-1),
      };
      for (const [mark, on] of Object.entries(marks)) button.classList.toggle(mark, on);
      setData(button, "piece", piece);
      setData(button, "taken", taken.includes(point) && victim);
      const use = marks.held ? ", selected" : marks.movable ? ", can move" : marks.target ? ", move here" : "";
      button.ariaLabel = `${point}, ${piece ? `${piece} piece` : "empty"}${use}`;
    }
    this.#trace("#trail", path.map((point) => this.#centre(point)));
    this.hint();
  }

  // animate plays the last hops of the move that is drawn, or all of them.
  animate(hops = Infinity) {
    if (reducedMotion.matches || document.hidden || !this.#view.last) return;
    const path = this.#view.last.path.slice(-hops - 1);
    const [toColumn, toRow] = this.cell(path.at(-1));
    const frames = path.map((point) => this.cell(point)).map(([column, row]) => ({
      translate: `${100 * (column - toColumn)}% ${100 * (row - toRow)}%`, zIndex: 2, easing: "ease-in-out",
    }));
    const duration = hopTime * (path.length - 1);
    this.pieceOn(path.at(-1)).animate(frames, duration);
    this.#view.last.taken.slice(-hops).forEach((point, hop) => {
      const timing = { delay: hopTime * (hop + 0.5), duration: hopTime / 2, fill: "backwards" };
      this.buttons.get(point).firstChild.animate({ opacity: [1, 0], scale: [1, 0.6] }, timing);
    });
    this.#animationEnd = performance.now() + duration + hopTime;
  }

  // animationLeft returns the time until the last move has been shown, with a short pause after it.
  animationLeft() {
    return Math.max(0, this.#animationEnd - performance.now());
  }

  shake(point) {
    if (!reducedMotion.matches) this.pieceOn(point).animate({ translate: ["0", "-5%", "5%", "-3%", "0"] }, hopTime);
  }

  // hint draws an arrow along a path, or removes it.
  hint(path = []) {
    const corners = path.map((point) => this.#centre(point));
    if (corners.length > 1) {
      const [from, to] = corners.slice(-2);
      const tipShare = 4 / Math.hypot(to[0] - from[0], to[1] - from[1]);
      corners.splice(-1, 1, to.map((at, axis) => at - (at - from[axis]) * tipShare));
    }
    this.#trace("#hint", corners);
  }

  #stopAnimations() {
    for (const animation of this.root.getAnimations({ subtree: true })) animation.finish();
  }

  #centre(point) {
    return this.cell(point).map((index) => margin + spacing * index);
  }

  #trace(line, corners = []) {
    $(line).setAttribute("points", corners.join(" "));
  }
}

function setData(node, key, value) {
  if (value) node.dataset[key] = value;
  else delete node.dataset[key];
}

// layers returns the drawings below and above the pieces.
function layers() {
  const shape = (tag, attributes, ...children) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };
  const frame = { viewBox: "0 0 100 100", "aria-hidden": true };
  const tip = { id: "tip", viewBox: "0 0 4 4", refX: 1, refY: 2, markerWidth: 2.6, markerHeight: 2.6, orient: "auto" };
  return [
    shape("svg", frame,
      shape("defs", {}, shape("marker", tip, shape("path", { d: "M0 0L4 2L0 4z" }))),
      shape("path", { class: "lines", d: lines }),
      shape("text", { id: "files", x: "12 31 50 69 88", y: 98.6 }),
      shape("text", { id: "ranks", x: "2.6 2.6 2.6 2.6 2.6", y: "89 70 51 32 13" }),
      shape("polyline", { id: "trail" })),
    shape("svg", { ...frame, class: "above" }, shape("polyline", { id: "hint" })),
  ];
}
