import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A small Alquerque bot: the rules, an alpha-beta search, and a count of pieces. Ugi.java does the talking. */
public final class Bot {
    static final int QUIET_LIMIT = 40;
    static final int[][] WAYS = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    static final Map<String, Integer> options = new LinkedHashMap<>();

    public static void main(String[] args) {
        options.put("home", 10); // the worth of a piece on its own back rank, where a piece is worth 100
        Ugi.serve("java-starter", (position, limits) -> new Bot(limits).choose(position), options);
    }

    /** The empty points that lie so far away along a line. Only even points have diagonals. */
    static List<Integer> targets(Ugi.Position p, int at, int length) {
        List<Integer> found = new ArrayList<>();
        for (int i = 0; i < (at % 2 == 0 ? 8 : 4); i++) {
            int file = at % 5 + WAYS[i][0] * length, rank = at / 5 + WAYS[i][1] * length;
            if (file >= 0 && file < 5 && rank >= 0 && rank < 5 && p.board()[5 * rank + file] == '.') found.add(5 * rank + file);
        }
        return found;
    }

    /** Adds the complete captures that begin with path, whose hops are already made in p. */
    static void addChains(List<int[]> found, Ugi.Position p, int... path) {
        int at = path[path.length - 1], before = found.size();
        for (int to : targets(p, at, 2)) {
            char victim = p.board()[(at + to) / 2];
            if (victim == '.' || victim == p.side()) continue;
            int[] longer = Arrays.copyOf(path, path.length + 1);
            longer[path.length] = to;
            addChains(found, new Ugi.Position(p.play(at, to).board(), p.side(), 0), longer);
        }
        if (found.size() == before && path.length > 1) found.add(path);
    }

    static List<int[]> moves(Ugi.Position p) {
        List<int[]> captures = new ArrayList<>(), steps = new ArrayList<>();
        int farRank = p.side() == 'b' ? 4 : 0, backward = p.side() == 'b' ? -1 : 1;
        for (int at = 0; at < 25; at++) {
            if (p.board()[at] != p.side()) continue;
            addChains(captures, p, at);
            for (int to : targets(p, at, 1)) {
                if (at / 5 != farRank && to / 5 - at / 5 != backward) steps.add(new int[] {at, to});
            }
        }
        return captures.isEmpty() ? steps : captures;
    }

    /** The score for the side to move. */
    static int evaluate(Ugi.Position p) {
        int black = 0, home = options.get("home");
        for (int at = 0; at < 25; at++) {
            if (p.board()[at] == 'b') black += at < 5 ? 100 + home : 100;
            if (p.board()[at] == 'w') black -= at >= 20 ? 100 + home : 100;
        }
        return p.side() == 'b' ? black : -black;
    }

    private final Ugi.Limits limits;
    private long nodes;
    private boolean stopped;
    private int[] best;

    Bot(Ugi.Limits limits) {
        this.limits = limits;
    }

    Ugi.Choice choose(Ugi.Position root) {
        int[] move = moves(root).get(0);
        Integer score = null;
        for (int depth = 1; depth <= Math.min(limits.depth(), 60); depth++) {
            int found = search(root, depth, 0, -Ugi.WIN, Ugi.WIN);
            if (stopped) break; // the last whole search stands
            move = best;
            score = found;
            if (Math.abs(found) >= Ugi.WIN - depth) break;
        }
        return new Ugi.Choice(move, score, nodes);
    }

    private int search(Ugi.Position p, int depth, int ply, int alpha, int beta) {
        stopped |= nodes >= limits.nodes() || System.nanoTime() >= limits.deadline();
        if (stopped) return 0;
        nodes++;
        List<int[]> legal = moves(p);
        if (legal.isEmpty()) return ply - Ugi.WIN;
        if (p.quiet() >= QUIET_LIMIT) return 0;
        if (depth == 0) return evaluate(p);
        for (int[] move : legal) {
            int score = -search(p.play(move), depth - 1, ply + 1, -beta, -alpha);
            if (score > alpha && ply == 0) best = move;
            alpha = Math.max(alpha, score);
            if (alpha >= beta) break;
        }
        return alpha;
    }
}
