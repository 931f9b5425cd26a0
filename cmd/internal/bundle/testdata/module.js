// Uses a bundle's module as a site would. It runs beside alquerque.js, in Node and in each browser.
import { load } from "./alquerque.js";

// playGames lets each bot play both sides of a game.
export async function playGames(setups) {
  const engine = await load();
  const games = [];
  for (const setup of setups) {
    let game = await engine.newGame(setup);
    const boards = [game.board];
    while (!game.outcome) {
      game = await game.play(await game.botMove());
      boards.push(game.board);
    }
    games.push({ moves: game.moves, boards, record: JSON.stringify(game.record({ player: "Ann", club: "north" })) });
  }
  engine.close();
  return games;
}

// interrupt replays the moves of one game, and disturbs the engine before each. It returns the bot's choices.
export async function interrupt(setup, moves) {
  const engine = await load();
  const choices = [];
  let game = await engine.newGame(setup);
  for (const [ply, move] of moves.entries()) {
    if (ply % 3 === 0) await game.hint();
    if (ply % 5 === 4) await (await engine.newGame({ ...setup, seed: 7, moves: game.moves })).botMove();
    if (ply % 7 === 6) await (await game.play(move)).botMove().catch(() => {});
    choices.push(await game.botMove());
    game = await game.play(move);
  }
  engine.close();
  return choices;
}

// misuse returns what each call gives, or its error.
export async function misuse() {
  const engine = await load();
  const game = await engine.newGame({ bot: "endless", botSide: "black" });
  const calls = {
    legalMoves: () => game.legalMoves.toSorted().join(" "),
    backward: async () => (await engine.newGame({ fen: "4w/5/2b2/5/5 b 0" })).play("c3-c2"),
    noMove: () => game.play(undefined),
    fen: () => engine.newGame({ fen: "wwwww/5 b" }),
    bot: () => engine.newGame({ bot: "nobody" }),
    roundedSeed: () => engine.newGame({ seed: 2 ** 60 }),
    largeSeed: () => engine.newGame({ seed: 2n ** 64n }),
    bigSeed: async () => (await engine.newGame({ seed: 2n ** 64n - 1n })).seed,
    hint: async () => (await engine.newGame({ bot: "level:1", fen: "5/1w3/5/1w1w1/1b1b1 b 0" })).hint(),
    resigned: () => JSON.stringify(game.resign().outcome),
    over: () => game.resign().botMove(),
    // The search would take days. The rules answer during it, and the next search shows that it has ended.
    cancel: async () => {
      const controller = new AbortController();
      await game.hint();
      const search = game.botMove({ signal: controller.signal });
      for (let i = 0; i < 3; i++) await game.play("c2-c3");
      controller.abort();
      await search.catch(() => {});
      await game.hint();
      return search;
    },
    closed: () => Promise.all([game.botMove(), engine.close()]),
  };
  const results = {};
  for (const [name, call] of Object.entries(calls)) results[name] = await Promise.resolve().then(call).then(String, String);
  return results;
}
