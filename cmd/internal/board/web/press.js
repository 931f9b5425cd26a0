// A click is lost if its element is replaced, or moves away, between the press and the
// release. So whatever redraws the page later than its cause first awaits pressEnded().

// tapTime is how long after a finger is lifted its click may still come.
const tapTime = 300;
let ended = null;
let resolveEnded = null;
let timer;

export const pressEnded = () => ended;

function beginPress({ target }) {
  clearTimeout(timer);
  // A select is left out: its menu can swallow the release.
  if (target.closest("button, a, summary, tbody tr")) ended ??= new Promise((resolve) => (resolveEnded = resolve));
  else endPress();
}

// endPress lets the page redraw, as it must once a press has become a drag.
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
