"""A small Alquerque bot: the rules, an alpha-beta search, and a count of pieces. ugi.py does the talking."""

import time

from ugi import WIN, Choice, Limits, Move, Position, serve

QUIET_LIMIT = 40
WAYS = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)]
options = {"home": 10}  # the worth of a piece on its own back rank, where a piece is worth 100


def lines(at: int, length: int) -> list[int]:
    """The points that lie so far away along a line. Only even points have diagonals."""
    ends = [(at % 5 + right * length, at // 5 + up * length) for right, up in WAYS[: 4 if at % 2 else 8]]
    return [5 * rank + file for file, rank in ends if 0 <= file < 5 and 0 <= rank < 5]


STEPS = [lines(at, 1) for at in range(25)]
HOPS = [lines(at, 2) for at in range(25)]


def chains(p: Position, path: Move) -> list[Move]:
    """The complete captures that begin with path, whose hops are already made in p."""
    at, found = path[-1], []
    for to in HOPS[at]:
        if p.board[to] == "." and p.board[(at + to) // 2] not in (".", p.side):
            found += chains(p.play((at, to))._replace(side=p.side), (*path, to))
    return found if found or len(path) == 1 else [path]


def moves(p: Position) -> list[Move]:
    own = [at for at, piece in enumerate(p.board) if piece == p.side]
    captures = [move for at in own for move in chains(p, (at,))]
    far_rank, backward = (4, -1) if p.side == "b" else (0, 1)
    return captures or [
        (at, to) for at in own if at // 5 != far_rank for to in STEPS[at] if p.board[to] == "." and to // 5 - at // 5 != backward
    ]


def evaluate(p: Position) -> int:
    """The score for the side to move."""
    black = 100 * (p.board.count("b") - p.board.count("w")) + options["home"] * (p.board[:5].count("b") - p.board[20:].count("w"))
    return black if p.side == "b" else -black


def choose(root: Position, limits: Limits) -> Choice:
    nodes = 0

    def search(p: Position, depth: int, ply: int, alpha: int, beta: int) -> tuple[int, Move]:
        nonlocal nodes
        if nodes >= limits.nodes or time.monotonic() >= limits.deadline:
            raise TimeoutError
        nodes += 1
        legal = moves(p)
        if not legal:
            return ply - WIN, ()
        if p.quiet >= QUIET_LIMIT:
            return 0, ()
        if depth == 0:
            return evaluate(p), ()
        best = legal[0]
        for move in legal:
            score = -search(p.play(move), depth - 1, ply + 1, -beta, -alpha)[0]
            if score > alpha:
                alpha, best = score, move
            if alpha >= beta:
                break
        return alpha, best

    choice = Choice(moves(root)[0])
    try:
        for depth in range(1, int(min(limits.depth, 60)) + 1):
            score, move = search(root, depth, 0, -WIN, WIN)
            choice = Choice(move, score)
            if abs(score) >= WIN - depth:
                break
    except TimeoutError:
        pass  # the last whole search stands
    return choice._replace(nodes=nodes)


if __name__ == "__main__":
    serve("python-starter", choose, options)
