// A plain script, because a page that is opened as a file may load no module.
{
  const fail = (text) => {
    document.querySelector("#loading").hidden = true;
    document.querySelector("#alert").textContent = text;
  };
  if (location.protocol === "file:") {
    fail("This page was opened as a file, and browsers run its engine only from a web server. " +
      "Put this folder on a website, or run “python3 -m http.server” in it and open the address that it prints.");
  } else {
    const engine = Promise.all([import("./alquerque.js"), import("./retry.js")])
      .then(([{ load }, { untilDownloaded }]) => untilDownloaded(load, fail));
    Promise.all([import("./page.js"), engine])
      .then(([{ openPage }, engine]) => openPage(engine))
      .catch((error) => fail(`The game cannot start: ${error.message}. Reload the page to try again.`));
  }
}
