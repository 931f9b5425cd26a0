"""The UGI loop. Copy this file as it is, and call serve() with a function that chooses a move."""

import math
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

START = "wwwww/wwwww/ww1bb/bbbbb/bbbbb b 0"
WIN = 1_000_000  # a win in N plies scores WIN - N, and a loss N - WIN

# A move is the points that the piece stands on, in order. A point is 5 * rank + file: a1 is 0, e1 is 4 and e5 is 24.
Move = tuple[int, ...]


class Position(NamedTuple):
    board: str  # "b", "w" or "." for each point
    side: str  # who moves: "b", who goes towards rank 5, or "w"
    quiet: int  # steps since the last capture

    def play(self, move: Move) -> "Position":
        board = list(self.board)
        board[move[0]] = "."
        captures = is_capture(move)
        if captures:
            for start, end in zip(move, move[1:]):
                board[(start + end) // 2] = "."
        board[move[-1]] = self.side
        return Position("".join(board), "w" if self.side == "b" else "b", 0 if captures else self.quiet + 1)


class Limits(NamedTuple):
    """Stop at the first of these. One that was not given is infinite."""

    depth: float
    nodes: float
    deadline: float  # on time.monotonic()


class Choice(NamedTuple):
    move: Move
    score: int | None = None  # for the side to move, in hundredths of a piece
    nodes: int | None = None


def is_capture(move: Move) -> bool:
    return abs(move[0] - move[1]) in (2, 8, 10, 12)


def spell(move: Move) -> str:
    return ("x" if is_capture(move) else "-").join("abcde"[at % 5] + str(at // 5 + 1) for at in move)


def read_position(line: str) -> Position:
    fen, _, played = line.replace("startpos", "fen " + START).partition(" moves")
    ranks, side, quiet = fen.split()[2:]
    board = "".join("." * int(c) if c.isdigit() else c for rank in reversed(ranks.split("/")) for c in rank)
    position = Position(board, side, int(quiet))
    for text in played.split():
        position = position.play(tuple("abcde".index(text[i]) + 5 * (int(text[i + 1]) - 1) for i in range(0, len(text), 3)))
    return position


def read_limits(words: list[str], side: str) -> Limits:
    def number(name: str, default: float = math.inf) -> float:
        return float(words[words.index(name) + 1]) if name in words else default

    player = "p1" if side == "b" else "p2"
    clock = number(player + "time")
    milliseconds = min(number("movetime"), clock / 20 + number(player + "inc", 0) / 2, clock / 2)
    if min(number("depth"), number("nodes"), milliseconds) == math.inf:
        milliseconds = 1000  # this loop cannot hear "stop" during a search
    return Limits(number("depth"), number("nodes"), time.monotonic() + milliseconds / 1000)


def report(choice: Choice) -> None:
    if choice.nodes is not None:
        print(f"info nodes {choice.nodes}")
    if choice.score is not None:
        plies = WIN - abs(choice.score)
        print(f"info score mate {plies if choice.score > 0 else -plies}" if plies < 1000 else f"info score cp {choice.score}")
    print("bestmove " + spell(choice.move))


def serve(name: str, choose: Callable[[Position, Limits], Choice], options: dict[str, int]) -> None:
    """Answers until the input ends. The options, which may be {}, are announced and then changed in place."""
    position = read_position("position startpos")
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("id name " + name)
                for option, value in options.items():
                    print(f"option name {option} type spin default {value} min -10000 max 10000")
                print("ugiok")
            case ["isready"]:
                print("readyok")
            case ["setoption", "name", option, "value", text] if option in options:
                options[option] = int(text)
            case ["position", *_]:
                position = read_position(line)
            case ["go", *words]:
                report(choose(position, read_limits(words, position.side)))
            case ["quit"]:
                return
        sys.stdout.flush()
