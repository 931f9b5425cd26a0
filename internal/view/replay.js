"use strict";
// Steps through games. Every position comes from the page, so no rules are needed.
(() => {
  const spacing = 20;
  const spot = (name) => [spacing * (name.charCodeAt(0) - 97), spacing * (5 - Number(name[1]))];

  function drawBoard(board, fen, move) {
    const pieces = board.querySelector(".pieces");
    const add = (tag, attributes) => {
      const element = pieces.appendChild(document.createElementNS(board.namespaceURI, tag));
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    };
    pieces.replaceChildren();
    board.setAttribute("aria-label", fen);
    fen.split(" ")[0].split("/").forEach((rank, row) => {
      [...rank.replace(/\d/g, (gap) => ".".repeat(gap))].forEach((piece, file) => {
        if (piece !== ".") add("circle", { class: piece, cx: spacing * file, cy: spacing * row, r: 6.5 });
      });
    });
    if (!move) return;
    const path = move.split(/[-x]/).map(spot);
    for (let i = 1; move.includes("x") && i < path.length; i++) {
      add("use", { href: "#cross", x: (path[i - 1][0] + path[i][0]) / 2, y: (path[i - 1][1] + path[i][1]) / 2 });
    }
    add("polyline", { points: path.join(" ") });
  }

  function setUp(replay) {
    const moves = [...replay.querySelectorAll(".move")];
    const list = replay.querySelector(".moves");
    let shown = 0;
    const show = (plies) => {
      shown = Math.max(0, Math.min(plies, moves.length));
      const current = moves[shown - 1];
      const { fen, move } = (current ?? replay).dataset;
      drawBoard(replay.querySelector(".board"), fen, move);
      moves.forEach((m) => m.classList.toggle("current", m === current));
      list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
      const [, side, quiet] = fen.split(" ");
      const ending = shown === moves.length && replay.querySelector(".ending")?.textContent;
      replay.querySelector(".status").textContent = ending || `${side === "b" ? "Black" : "White"} to move. Quiet steps: ${quiet}.`;
    };
    const steps = { first: () => 0, back: () => shown - 1, next: () => shown + 1, last: () => moves.length };
    const keys = { Home: steps.first, ArrowLeft: steps.back, ArrowRight: steps.next, End: steps.last };
    replay.addEventListener("click", ({ target }) => {
      if (target.dataset.step) show(steps[target.dataset.step]());
      else if (moves.includes(target)) show(moves.indexOf(target) + 1);
    });
    replay.addEventListener("keydown", (event) => {
      if (!keys[event.key] || replay.classList.contains("trying") || event.altKey || event.metaKey) return;
      event.preventDefault();
      show(keys[event.key]());
    });
    replay.querySelector(".controls").hidden = false;
    show(Number(replay.dataset.shown));
    replay.closest("details")?.addEventListener("toggle", () => show(shown)); // a closed list cannot scroll
    if (replay.classList.contains("puzzle")) setUpPuzzle(replay, moves[0].dataset.move, show);
  }

  // Until the solution is open, the reader tries moves on the board or with their buttons.
  function setUpPuzzle(replay, winner, show) {
    const [board, tries, solution, status] = [".board", ".tries", "details", ".status"].map((s) => replay.querySelector(s));
    let picked = "";
    let found = false;
    const update = () => {
      replay.classList.toggle("trying", !solution.open);
      replay.querySelector(".controls").hidden = !solution.open;
      tries.hidden = solution.open;
      show(solution.open ? 1 : 0);
      if (found && solution.open) status.textContent = `Yes, ${winner} wins.`;
    };
    const attempt = (button) => {
      found = button.dataset.try === winner;
      if (found) {
        solution.open = true;
        replay.focus({ preventScroll: true });
      } else {
        button.classList.add("wrong");
        status.textContent = `${button.dataset.try} does not win. Try again.`;
      }
    };
    tries.addEventListener("click", ({ target }) => target.dataset.try && attempt(target));
    board.addEventListener("click", ({ clientX, clientY }) => {
      if (solution.open) return;
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM().inverse());
      const point = `${"abcde"[Math.round(x / spacing)]}${5 - Math.round(y / spacing)}`;
      const move = tries.querySelector(`[data-try="${picked}-${point}"]`);
      show(0);
      picked = tries.querySelector(`[data-try^="${point}-"]`) ? point : "";
      if (move) attempt(move);
      else if (picked) board.querySelector(`[cx="${spot(point)[0]}"][cy="${spot(point)[1]}"]`).classList.add("picked");
    });
    solution.addEventListener("toggle", update);
    update();
  }

  document.querySelectorAll(".replay").forEach(setUp);

  // Opening a line closes the one above it, which would pull the new board off the screen.
  for (const line of document.querySelectorAll(".lines > details")) {
    line.querySelector("summary").addEventListener("click", () => {
      line.addEventListener("toggle", () => {
        if (!line.open) return;
        line.scrollIntoView({ block: "nearest" });
        line.querySelector(".stage").scrollIntoView({ block: "nearest" });
      }, { once: true });
    });
  }

  let openedForPrint = [];
  addEventListener("beforeprint", () => {
    openedForPrint = [...document.querySelectorAll("details.more:not([open])")];
    for (const details of openedForPrint) {
      details.dataset.group = details.name ?? ""; // only one of a group can be open
      details.name = "";
      details.open = true;
    }
  });
  addEventListener("afterprint", () => {
    for (const details of openedForPrint) {
      details.open = false;
      details.name = details.dataset.group;
    }
  });
})();
