// Small helpers for the page. Text only ever enters it as text nodes.

export const $ = (selector) => document.querySelector(selector);
export const all = (selector) => [...document.querySelectorAll(selector)];

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// setText leaves equal text alone, so that a screen reader does not repeat it.
export function setText(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

export const showAlert = (text) => setText("#alert", text);

// keepingFocus redraws, and if that hides or removes what had the keyboard's focus, gives it to a selector's element.
export function keepingFocus(selector, redraw) {
  const focused = document.activeElement;
  redraw();
  const lost = !focused.checkVisibility() && [focused, document.body].includes(document.activeElement);
  if (lost) $(selector)?.focus({ preventScroll: true });
}

export const isTyping = (event) =>
  event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select, dialog *");

// pause ends early when the signal is aborted.
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, milliseconds);
    signal?.addEventListener("abort", end);
  });
}

// askToConfirm does not listen for the dialog's close event, which can come so late
// that the dialog is open again with the next question.
export function askToConfirm(question, answer, onYes) {
  const dialog = $("#confirm");
  $("#question").textContent = question;
  $("#yes").textContent = answer;
  $("#yes").onclick = () => {
    dialog.close();
    onYes();
  };
  $("#no").onclick = () => dialog.close();
  dialog.showModal();
}

export async function copyField(button) {
  const field = document.getElementById(button.dataset.copy);
  field.select();
  // Browsers give no clipboard object to a page that comes over plain HTTP.
  const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  if (!copied && !document.execCommand("copy")) return;
  button.textContent = "Copied";
  await pause(1500);
  button.textContent = "Copy";
}

export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// address returns a link to one of the page's views, without the empty parameters.
export function address(view, parameters) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return `#${view}${query && "?"}${query}`;
}
