// The board with its status line. It enters moves by asking the Go code about each
// point that is picked.
import { Board } from "./board.js";
import { $, keepingFocus, pause, setText } from "./dom.js";
import { listen } from "./input.js";
import { drawPlayers } from "./panel.js";
import { pressEnded } from "./press.js";
import { spokenMove } from "./text.js";

export class Stage {
  board = new Board();
  // scene is what show was last given, and view its board with the hops entered since.
  #scene = null;
  #view = null;
  #owner = null;
  #queue = Promise.resolve();
  #waiting = 0;
  #rules;

  // rules.pick({ fen, path, point }, signal) answers as board.Pick does.
  // rules.onFailure(show) returns a handler that shows the errors meant for visitors.
  constructor(rules) {
    this.#rules = rules;
    listen(this.board, this);
    $("#cancel").onclick = () => this.cancel();
    $("#flip").onclick = () => this.flip(!this.board.flipped);
  }

  // claim hands the stage to a view until its signal is aborted. The owner's
  // onMove(move, fen) may open another view.
  claim(owner) {
    this.#owner = owner;
    this.#scene = this.#view = null;
    this.board.flip(false);
  }

  // enqueue runs tasks one at a time, so that quick clicks and changes from the server keep their order.
  enqueue(task) {
    const { signal } = this.#owner;
    return this.#enqueueForAnyOwner(() => signal.aborted || task());
  }

  // Picks are queued this way, so those made while a game opens reach that game.
  #enqueueForAnyOwner(task) {
    this.#countWaiting(+1);
    this.#queue = this.#queue
      .then(() => !this.#owner || this.#owner.signal.aborted || task())
      .catch(this.#rules.onFailure((message) => this.refuse(message)))
      .catch(reportError)
      .finally(() => this.#countWaiting(-1));
    return this.#queue;
  }

  // awaitAnimation waits until the last move has been shown.
  async awaitAnimation() {
    if (this.board.animationLeft() > 0) await pause(this.board.animationLeft());
    await pressEnded();
    this.#owner.signal.throwIfAborted();
  }

  // show takes a scene: a board, the players, a status, advice, and as locked the
  // reason why no move can be entered. Hops entered in the same position stay.
  show(scene, { animate = false } = {}) {
    const same = scene.board.fen === this.#view?.fen;
    this.#scene = scene;
    this.#draw(same && !scene.locked && this.#view.path.length ? this.#view : scene.board);
    if (animate && !same) this.board.animate();
    setText("#status", scene.status);
    setText("#spoken", spokenMove(scene.board));
    setText("#quiet", `${scene.board.quiet} / ${scene.board.quiet_limit}`);
    Object.assign($("#quiet-bar"), { max: scene.board.quiet_limit, value: scene.board.quiet });
    $(".summary").classList.toggle("over", Boolean(scene.over));
    $("#stage").dataset.fen = scene.board.fen;
  }

  flip(flipped) {
    this.board.flip(flipped);
    if (this.#scene) this.#draw(this.#view);
  }

  async refuse(message) {
    setText("#message", message);
    $("#message").classList.add("refused");
    await pressEnded();
    $("#message").scrollIntoView({ block: "nearest" });
  }

  pick(point) {
    return this.#enqueueForAnyOwner(() => this.#pick(point, true));
  }

  lift(point) {
    return this.#enqueueForAnyOwner(() => this.#view?.path.at(-1) === point || this.#pick(point, false));
  }

  // drop counts only for the piece and the position that the visitor saw.
  drop(from, to) {
    const seen = this.#view?.fen;
    return this.#enqueueForAnyOwner(() => {
      const view = this.#view;
      if (view?.path.at(-1) !== from || view.fen !== seen) return;
      // A pick there would take up the other piece.
      return view[view.side].includes(to) ? this.refuse(`The point ${to} is occupied.`) : this.#pick(to, false);
    });
  }

  cancel() {
    return this.#enqueueForAnyOwner(() => this.#scene && this.#draw(this.#scene.board));
  }

  async #pick(point, tapped) {
    const { signal, onMove } = this.#owner;
    if (!this.#scene || signal.aborted) return;
    if (this.#scene.locked) return this.refuse(this.#scene.locked);
    const { fen, path } = this.#view;
    const { board, move, refusal } = await this.#rules.pick({ fen, path, point }, signal);
    if (tapped) await pressEnded(); // a drag gets its marks while it lasts
    signal.throwIfAborted();
    if (refusal) {
      this.board.shake(point);
      return this.refuse(refusal);
    }
    this.#draw(board.path.length || move ? board : this.#scene.board, !move);
    if (tapped && (move || board.path.length > 1)) this.board.animate(1);
    try {
      if (move) await onMove(move, fen);
    } catch (error) {
      if (!signal.aborted) this.#draw(this.#scene.board);
      throw error;
    }
  }

  #draw(view, active = true) {
    const { locked, advice, players, over } = this.#scene;
    // Holding a piece leaves the last move on show.
    this.#view = view.last || !view.path.length ? view : { ...view, last: this.#scene.board.last };
    this.board.draw(this.#view, active && !locked);
    drawPlayers(players, view, { flipped: this.board.flipped, over });
    if (active) setText("#message", (!view.path.length && advice) || nextStep(view));
    $("#message").classList.remove("refused");
    keepingFocus('#board [tabindex="0"]', () => ($("#cancel").hidden = view.path.length < 2));
  }

  #countWaiting(change) {
    this.#waiting += change;
    $("#stage").toggleAttribute("data-busy", this.#waiting > 0);
  }
}

function nextStep({ path, targets, must_jump }) {
  const choices = targets.join(" or ");
  if (path.length > 1) return `Go on hopping, to ${choices}.`;
  if (path.length === 1) return `${must_jump ? "Jump" : "Step"} from ${path[0]} to ${choices}.`;
  return must_jump ? "A capture must be played: pick a marked piece." : "Pick a marked piece.";
}
