/** Starts the engine in a worker, in a browser or in Node. Here and in a search, a failed download rejects with an Error named "NetworkError", and the call may be repeated. */
export function load(): Promise<Engine>;

/** Black moves first. */
export type Side = "black" | "white";
/** A point from "a1" to "e5". */
export type Point = string;
/** A step such as "c2-c3", or a whole capture path such as "a1xa3xc3". */
export type Move = string;

export interface Engine {
  /** The bots' names, in the order given to `bundle`. */
  readonly bots: readonly string[];
  /** The quiet steps in a row that draw a game. */
  readonly quietLimit: number;
  /** What `bundle --log-url` was given. The module itself sends nothing. */
  readonly logURL?: string;
  /** A bad FEN or an illegal move rejects with an Error named "RuleError", whose message gives the rule. */
  newGame(options?: GameOptions): Promise<Game>;
  /** Enters a move point by point: adds `point` to `path`, which is the `board.path` of the pick before. */
  pick(request: { fen: string; path?: readonly Point[]; point: Point }): Promise<Picked>;
  /** Ends the worker. Calls in progress reject. */
  close(): void;
}

export interface GameOptions {
  /** One of `Engine.bots`; by default the first. */
  bot?: string;
  /** By default "white". */
  botSide?: Side;
  /** Below 2 ** 64, and by default random. A number must be below 2 ** 53. */
  seed?: bigint | string | number;
  /** The id of a game that this one goes on with; by default a new one. */
  id?: string;
  /** The position to start from, and the moves played since. */
  fen?: string;
  moves?: readonly Move[];
}

/** A game up to some move. It never changes, so an earlier one takes moves back. */
export interface Game {
  /** The same after every move. */
  readonly id: string;
  readonly bot: string;
  readonly botSide: Side;
  readonly seed: string;
  /** The FEN of the first position, and the moves since. */
  readonly start: string;
  readonly moves: readonly Move[];
  /** The position now, and the side to move. */
  readonly fen: string;
  readonly side: Side;
  readonly board: Board;
  readonly legalMoves: readonly Move[];
  /** Null while the game goes on. */
  readonly outcome: Outcome | null;

  /** Returns the game after a move. An illegal one rejects with an Error named "RuleError". */
  play(move: Move): Promise<Game>;
  /** Returns the bot's move for the side to move, without playing it. It depends only on the seed and the game so far. */
  botMove(options?: SearchOptions): Promise<Move>;
  /** Returns a strong move, however weak the bot. It changes none of the bot's moves. */
  hint(options?: SearchOptions): Promise<Move>;
  /** Returns the game after the bot's opponent has resigned. */
  resign(): Game;
  /** Returns what `alquerque import` reads, as a line of JSON. `player` names the person; other keys become tags. */
  record(tags?: { player?: string; [tag: string]: string | number | undefined }): GameRecord;
}

export interface SearchOptions {
  /** Aborting it stops the search, and rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface Outcome {
  result: Side | "draw";
  ending: "no-pieces" | "blocked" | "quiet-limit" | "resignation";
}

export interface Board {
  fen: string;
  black: Point[];
  white: Point[];
  side: Side;
  quiet: number;
  quiet_limit: number;
  result: Side | "draw" | "unfinished";
  ending?: Outcome["ending"];
  must_jump: boolean;
  /** The pieces that may be picked, the points picked so far, and where the held piece may go. */
  movable: Point[];
  path: Point[];
  targets: Point[];
  /** The move that led here, or the hops so far. */
  last?: { path: Point[]; taken: Point[] };
}

export interface Picked {
  board: Board;
  /** The move, once it is complete. */
  move?: Move;
  /** Why the pick changed nothing, in a sentence. */
  refusal?: string;
}

export interface GameRecord {
  format_version: number;
  black: string;
  white: string;
  start: string;
  quiet_limit: number;
  moves: readonly Move[];
  result: Side | "draw" | "unfinished";
  ending?: Outcome["ending"];
  /** Today in UTC, as in "2030-01-31". */
  date: string;
  /** The number of a bot named like "level:3" or "level 3", or else the bot's name. */
  level: number | string;
  /** The bot's side. */
  computer: Side;
  seed: string;
  /** The game's id. `import` counts a game once, however often it was recorded. */
  game_uuid: string;
  /** Tells the bot by its settings and weights. */
  bot_hash: string;
  /** For a level of a ladder: its place, the ratings of all the ladder's levels, and the places of those in this bundle. */
  ladder_level?: string;
  ladder_elos?: string;
  ladder_offers?: string;
  [tag: string]: unknown;
}
