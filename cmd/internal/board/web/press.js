// Keeps the page still under a finger. A click or a drag goes astray if the page is redrawn
// between the press and the release, so whatever redraws it later than its cause first awaits pressEnded().

// tapTime is how long after a finger is lifted its click may still come.
const tapTime = 300;
// Two taps within this time and distance are a double tap.
const doubleTapTime = 400;
const doubleTapDistance = 40;
const controlOf = (node) => node?.closest("button, a, summary, tbody tr");
let ended = null;
let resolveEnded = null;
let timer;

export const pressEnded = () => ended;

function beginPress({ target }) {
  clearTimeout(timer);
  // A select is left out: its menu can swallow the release.
  if (controlOf(target)) ended ??= new Promise((resolve) => (resolveEnded = resolve));
  else endPress();
}

// endPress lets the page redraw.
export function endPress() {
  resolveEnded?.();
  ended = resolveEnded = null;
}

function awaitClick() {
  clearTimeout(timer);
  timer = setTimeout(endPress, tapTime);
}

addEventListener("pointerdown", (event) => event.isPrimary && event.button === 0 && beginPress(event));
addEventListener("pointerup", (event) => event.isPrimary && awaitClick());
// The space bar clicks a button when it is released.
addEventListener("keydown", (event) => event.key === " " && beginPress(event));
addEventListener("keyup", (event) => event.key === " " && awaitClick());
for (const type of ["click", "pointercancel", "contextmenu", "blur"]) addEventListener(type, endPress);

let byTouch = false;
let lastClick = null;

// isAstray reports the second half of a double tap, if the first has put another control in its way.
function isAstray(click) {
  if (!lastClick || controlOf(click.target) === lastClick.control) return false;
  const { x, y, timeStamp, control } = lastClick;
  // Not every browser counts taps as it counts clicks.
  const double = byTouch ? click.timeStamp - timeStamp < doubleTapTime && Math.hypot(click.x - x, click.y - y) < doubleTapDistance : click.detail > 1;
  return double && controlOf(document.elementFromPoint(x, y)) !== control;
}

addEventListener("pointerdown", (event) => (byTouch = event.pointerType !== "mouse"));
addEventListener("click", (click) => {
  if (click.detail === 0) return; // by a key
  if (isAstray(click)) {
    click.preventDefault();
    click.stopPropagation();
    return endPress();
  }
  lastClick = { x: click.x, y: click.y, timeStamp: click.timeStamp, control: controlOf(click.target) };
}, { capture: true });
