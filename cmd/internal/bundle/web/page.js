// The page of a bundle: one game at a time against one of its bots.
import { $, askToConfirm, element, saveFile, setText, showAlert } from "./dom.js";
import { asLines, Log, records, storedGame } from "./log.js";
import { drawMoves } from "./panel.js";
import { pressEnded } from "./press.js";
import { untilDownloaded } from "./retry.js";
import { Stage } from "./stage.js";
import { anonymousName, inBrowser, inTab } from "./storage.js";
import { counted, endingText, opponent, playerName, pointsOf, resultText } from "./text.js";

const form = $("#setup").elements;

const onFailure = (show) => (error) => {
  if (error.name !== "AbortError") show(`That failed: ${error.message}.`);
};

// afterPress holds an answer back until a click in progress has ended, since the page is redrawn next.
async function afterPress(answer, signal) {
  const value = await answer.finally(pressEnded);
  signal?.throwIfAborted();
  return value;
}

export async function openPage(engine) {
  const page = new Page(engine);
  const saved = savedGame();
  form.bot.append(...engine.bots.map((name) => element("option", { value: name }, playerName(name))));
  form.bot.value = engine.bots.includes(saved?.bot) ? saved.bot : engine.bots[(engine.bots.length - 1) >> 1];
  form.side.value = saved?.botSide === "black" ? "white" : "black";
  form.player.value = inBrowser.get("name") ?? "";
  setText("#limit", String(engine.quietLimit));
  $("#logged").hidden = !engine.logURL;
  // A saved game may name a bot that the site no longer has.
  const game = saved && await restore(engine, saved).catch(() => null);
  $("#stage").hidden = false;
  $("#loading").hidden = true;
  if (game) page.begin(game, saved);
  else page.begin(await engine.newGame(chosenSetup()));
}

// savedGame returns this tab's game, or else the one last played in any. Two tabs share
// a game only once it has begun, and then both show its moves.
function savedGame() {
  const last = inTab.get("game") ?? inBrowser.get("game");
  return last && (latestOf(last.id) ?? { ...last, id: undefined });
}

// latestOf returns a game as any tab last stored it, if it has begun.
function latestOf(id) {
  const { record, time } = storedGame(id) ?? {};
  if (!record) return null;
  const { computer, seed, moves, ending, hints, takebacks } = record;
  return { id, bot: record[computer], botSide: computer, seed, moves, resigned: ending === "resignation", help: { hints, takebacks }, time };
}

const restore = (engine, saved) => engine.newGame(saved).then((game) => (saved.resigned ? game.resign() : game));

const chosenSetup = () => ({ bot: form.bot.value, botSide: opponent(form.side.value) });

class Page {
  #engine;
  #stage;
  #log;
  #game = null;
  // time is that of the stored record that the game matches. Any other is another tab's work.
  #time;
  // help counts what the visitor was given in this game, so that a report can leave it out.
  #help;
  // searches is aborted when the game changes, which ends the bot's search or a hint's.
  #searches = new AbortController();

  constructor(engine) {
    this.#engine = engine;
    this.#log = new Log(engine.logURL);
    this.#stage = new Stage({ pick: (request) => engine.pick(request), onFailure });
    this.#stage.claim({ signal: new AbortController().signal, onMove: (move) => this.#play(move) });
    const queued = (task) => () => this.#stage.enqueue(task);
    $("#ask-hint").onclick = queued(() => void this.#hint().catch(onFailure(showAlert)));
    $("#take-back").onclick = queued(() => this.#takeBack());
    $("#resign").onclick = () => this.#game.outcome || askToConfirm("Resign this game?", "Resign", queued(() => this.#resign()));
    $("#download").onclick = () => saveFile("alquerque-games.jsonl", new Blob([asLines(this.#pastRecords())], { type: "application/jsonl" }));
    $("#again").onclick = queued(() => this.#game.outcome && this.#restart());
    $("#setup").onsubmit = (event) => {
      event.preventDefault();
      this.#stage.enqueue(() => this.#askToRestart());
    };
    // Until the visitor has moved, another opponent or side applies at once.
    form.bot.onchange = form.side.onchange = queued(() => this.#game.outcome || this.#isUnderWay() || this.#restart(false));
    form.player.oninput = () => {
      inBrowser.set("name", form.player.value);
      if (this.#isUnderWay() && !this.#isBehind()) this.#save();
    };
    const follow = queued(() => this.#follow());
    addEventListener("storage", () => {
      if (document.activeElement !== form.player || !document.hasFocus()) form.player.value = inBrowser.get("name") ?? "";
      follow();
    });
    // A page that was asleep has missed those events.
    document.addEventListener("visibilitychange", follow);
  }

  begin(game, { help = { hints: 0, takebacks: 0 }, time } = {}) {
    [this.#help, this.#time] = [help, time];
    this.#stage.flip(game.botSide === "black");
    this.#show(game);
    if (this.#isBehind()) this.#stage.enqueue(() => this.#follow());
    else this.#save(Boolean(game.outcome));
  }

  #isBehind() {
    const stored = this.#game && storedGame(this.#game.id);
    return Boolean(stored) && stored.time !== this.#time;
  }

  // follow shows what another tab has made of this game.
  async #follow() {
    while (this.#isBehind()) {
      const latest = latestOf(this.#game.id);
      const game = await afterPress(restore(this.#engine, latest));
      [this.#help, this.#time] = [latest.help, latest.time];
      this.#show(game, true);
    }
  }

  #pastRecords() {
    return records().filter(({ game_uuid }) => this.#game.outcome || game_uuid !== this.#game.id);
  }

  // ownPlies returns where the visitor's moves stand among the game's. Black has moved first.
  #ownPlies() {
    const { moves, botSide } = this.#game;
    return [...moves.keys()].filter((ply) => ply % 2 === (botSide === "black" ? 1 : 0));
  }

  #isUnderWay() {
    return !this.#game.outcome && this.#ownPlies().length > 0;
  }

  // It runs in the stage's queue, so a move that is still on its way counts.
  #askToRestart() {
    if (!this.#isUnderWay()) return this.#restart();
    askToConfirm("Leave this game unfinished, and start another?", "New game", () => this.#stage.enqueue(() => this.#restart()));
  }

  async #restart(showBoard = true) {
    const game = await afterPress(this.#engine.newGame(chosenSetup()));
    this.#log.send();
    this.begin(game);
    if (showBoard) scrollTo(0, 0);
  }

  async #play(move, animate = false) {
    await this.#advance(await afterPress(this.#game.play(move)), animate);
  }

  #resign() {
    return this.#game.outcome || this.#advance(this.#game.resign());
  }

  // advance gives way to another tab that has gone on with the game meanwhile.
  #advance(game, animate) {
    if (this.#isBehind()) return this.#follow();
    this.#game = game;
    this.#save();
    if (game.outcome) this.#log.send();
    this.#show(game, animate);
  }

  async #takeBack() {
    if (!this.#isUnderWay()) return;
    const { id, bot, botSide, seed, moves } = this.#game;
    const game = await afterPress(this.#engine.newGame({ id, bot, botSide, seed, moves: moves.slice(0, this.#ownPlies().at(-1)) }));
    this.#help.takebacks++;
    await this.#advance(game);
  }

  async #hint() {
    const { signal } = this.#searches;
    if (this.#game.outcome || this.#game.side === this.#game.botSide) return;
    const move = await afterPress(this.#game.hint({ signal }), signal);
    await this.#stage.cancel();
    signal.throwIfAborted();
    this.#help.hints++;
    if (!this.#isBehind()) this.#save();
    this.#stage.board.hint(pointsOf(move));
    setText("#message", `Try ${move}.`);
  }

  // The bot thinks outside the stage's queue, so that the visitor can resign or take back meanwhile.
  async #answer(signal) {
    const game = this.#game;
    const move = await untilDownloaded(() => game.botMove({ signal }), showAlert);
    showAlert("");
    await this.#stage.awaitAnimation();
    await this.#stage.enqueue(() => signal.aborted || this.#play(move, true));
  }

  // save notes which game is being played. Once that has begun it keeps its record too, unless it had ended before.
  #save(hadEnded = false) {
    const { id, bot, botSide, seed, moves, outcome } = this.#game;
    for (const store of [inTab, inBrowser]) store.set("game", { id, bot, botSide, seed, moves, resigned: outcome?.ending === "resignation", help: this.#help });
    if (hadEnded || !(outcome || this.#isUnderWay() || storedGame(id))) return;
    const typed = form.player.value.trim();
    const player = this.#engine.bots.includes(typed) ? `${typed} (visitor)` : typed || anonymousName();
    this.#time = this.#log.keep(this.#game.record({ player, ...this.#help }));
  }

  #show(game, animate) {
    this.#searches.abort();
    this.#searches = new AbortController();
    this.#game = game;
    showAlert("");
    this.#stage.show(sceneOf(game), { animate });
    drawMoves(game.moves, "black");
    const [over, botsTurn] = [Boolean(game.outcome), game.side === game.botSide];
    // The buttons keep their places, so that a late tap cannot hit another. Unlike disabled ones, they keep the focus.
    $("#ask-hint").ariaDisabled = botsTurn || over;
    $("#resign").ariaDisabled = over;
    $("#again").ariaDisabled = !over;
    $("#again").classList.toggle("primary", over);
    $("#take-back").ariaDisabled = !this.#isUnderWay();
    const past = this.#pastRecords().length;
    $("#download").hidden = !past;
    setText("#download", `Download your ${counted(past, "game")}`);
    if (botsTurn && !over) {
      this.#answer(this.#searches.signal).catch(onFailure((message) => showAlert(`${message} Reload the page to go on with this game.`)));
    }
  }
}

function sceneOf({ board, bot, botSide, side, outcome }) {
  const players = { [botSide]: { name: playerName(bot), note: "computer" }, [opponent(botSide)]: { name: "You" } };
  if (outcome) {
    const advice = endingText(outcome, board.quiet_limit);
    const status = resultText(outcome.result) + (outcome.result === opponent(botSide) ? ". Well played!" : "");
    return { board, players, status, advice, over: true, locked: `The game is over. ${advice}` };
  }
  if (side !== botSide) return { board, players, status: "Your move" };
  return { board, players, status: "The computer is thinking…", advice: "It will move in a moment.", locked: "It is the computer's turn." };
}
