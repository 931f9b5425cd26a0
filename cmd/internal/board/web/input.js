// Turns clicks, taps, drags and keys on the board into picks of points.
import { isTyping } from "./dom.js";
import { endPress } from "./press.js";

const dragDistance = 8;
const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// listen tells the entry of each pick(point), lift(point), drop(from, to) and cancel().
export function listen(board, entry) {
  listenToPointer(board, entry);
  listenToKeys(board, entry);
}

const pointOf = (node) => node?.closest(".point")?.dataset.point;

function listenToPointer(board, entry) {
  const { root } = board;
  let press = null;
  let dragged = false;
  const place = () => JSON.stringify(root.getBoundingClientRect());

  root.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary) return;
    dragged = false;
    if (event.button === 0 && event.target.matches("[data-piece]")) {
      press = { point: pointOf(event.target), x: event.clientX, y: event.clientY, place: place(), free: event.target.matches(".movable, .held") };
    }
  });

  addEventListener("pointermove", (event) => {
    if (!press || !event.isPrimary) return;
    const [x, y] = [event.clientX - press.x, event.clientY - press.y];
    if (!dragged && Math.hypot(x, y) < dragDistance) return;
    if (!dragged) entry.lift(press.point);
    dragged = true;
    // A piece that may not move stays, and lifting it has given the reason.
    if (!press.free) return;
    board.pieceOn(press.point).classList.add("moving");
    board.pieceOn(press.point).style.translate = `${x}px ${y}px`;
  });

  async function release(event) {
    if (!press || !event.isPrimary) return;
    const { point: from, free } = press;
    // A board that was scrolled or turned meanwhile has another point where the visitor aimed.
    const aimed = event.type === "pointerup" && press.place === place();
    const to = aimed && pointOf(document.elementFromPoint(event.clientX, event.clientY));
    press = null;
    if (dragged) endPress(); // no click will come
    if (dragged && free && to && to !== from) await entry.drop(from, to);
    board.pieceOn(from).classList.remove("moving");
    board.pieceOn(from).style.translate = "";
  }
  addEventListener("pointerup", release);
  addEventListener("pointercancel", release);

  root.addEventListener("click", (event) => {
    const byKeyboard = event.detail === 0;
    if (pointOf(event.target) && (byKeyboard || !dragged)) entry.pick(pointOf(event.target));
  });

  // A click leaves the focus off the board, so the arrow keys still step through a game.
  root.addEventListener("mousedown", (event) => {
    event.preventDefault();
    document.activeElement.blur();
  });
}

function listenToKeys(board, entry) {
  const { root, buttons } = board;
  let typed = "";

  // The board is one stop for the Tab key: the point that had the focus last.
  root.addEventListener("focusin", (event) => {
    for (const button of buttons.values()) button.tabIndex = button === event.target ? 0 : -1;
  });

  root.addEventListener("keydown", (event) => {
    if (!arrows[event.key] || isTyping(event)) return;
    event.preventDefault();
    const next = board.cell(pointOf(event.target)).map((at, axis) => at + arrows[event.key][axis]);
    buttons.get(board.pointAt(...next))?.focus();
  });

  addEventListener("keydown", (event) => {
    if (isTyping(event) || !root.offsetParent) return;
    if (event.key === "Escape") entry.cancel();
    if (event.key.length !== 1) return;
    typed = (typed + event.key.toLowerCase()).slice(-2);
    if (!buttons.has(typed)) return;
    if (root.contains(event.target)) buttons.get(typed).focus();
    entry.pick(typed);
  });
}
