import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.StringJoiner;
import java.util.function.BiFunction;

/**
 * The UGI loop. Copy this file as it is, and call serve with a function that chooses a move.
 * A point is 5 * rank + file: a1 is 0, e1 is 4 and e5 is 24. A move is the points that the piece stands on, in order.
 */
final class Ugi {
    static final String START = "wwwww/wwwww/ww1bb/bbbbb/bbbbb b 0";
    /** A win in N plies scores WIN - N, and a loss N - WIN. */
    static final int WIN = 1_000_000;

    /** The board has 'b', 'w' or '.' for each point, and 'b' goes towards rank 5. Quiet counts the steps since the last capture. */
    record Position(char[] board, char side, int quiet) {
        Position play(int... move) {
            char[] after = board.clone();
            after[move[0]] = '.';
            boolean captures = isCapture(move);
            for (int i = 1; captures && i < move.length; i++) after[(move[i - 1] + move[i]) / 2] = '.';
            after[move[move.length - 1]] = side;
            return new Position(after, side == 'b' ? 'w' : 'b', captures ? 0 : quiet + 1);
        }
    }

    /** Stop at the first of these. One that was not given is infinite. The deadline is on System.nanoTime(). */
    record Limits(double depth, double nodes, double deadline) {}

    /** The score is for the side to move, in hundredths of a piece. It and the nodes may be null. */
    record Choice(int[] move, Integer score, Long nodes) {}

    /** Answers until the input ends. The options, which may be empty, are announced and then changed in place. */
    static void serve(String name, BiFunction<Position, Limits, Choice> choose, Map<String, Integer> options) {
        Position position = readPosition("position startpos");
        for (Scanner input = new Scanner(System.in); input.hasNextLine(); System.out.flush()) {
            String line = input.nextLine().trim();
            List<String> words = List.of(line.split(" +"));
            switch (words.get(0)) {
                case "ugi" -> {
                    System.out.println("id name " + name);
                    options.forEach((option, value) -> System.out.println("option name " + option + " type spin default " + value + " min -10000 max 10000"));
                    System.out.println("ugiok");
                }
                case "isready" -> System.out.println("readyok");
                case "setoption" -> options.computeIfPresent(words.get(2), (option, old) -> Integer.valueOf(words.get(4)));
                case "position" -> position = readPosition(line);
                case "go" -> report(choose.apply(position, readLimits(words, position.side())));
                case "quit" -> { return; }
                default -> {}
            }
        }
    }

    private static boolean isCapture(int[] move) {
        int distance = Math.abs(move[0] - move[1]);
        return distance == 2 || distance >= 8;
    }

    private static Position readPosition(String line) {
        String[] words = line.replace("startpos", "fen " + START).split(" +");
        StringBuilder board = new StringBuilder();
        for (String rank : words[2].split("/")) {
            for (int run = 1; run <= 5; run++) rank = rank.replace(String.valueOf(run), ".".repeat(run));
            board.insert(0, rank);
        }
        Position position = new Position(board.toString().toCharArray(), words[3].charAt(0), Integer.parseInt(words[4]));
        for (int i = 6; i < words.length; i++) { // after the word "moves"
            position = position.play(Arrays.stream(words[i].split("[-x]")).mapToInt(at -> at.charAt(0) - 'a' + 5 * (at.charAt(1) - '1')).toArray());
        }
        return position;
    }

    private static double number(List<String> words, String name, double otherwise) {
        return words.contains(name) ? Double.parseDouble(words.get(words.indexOf(name) + 1)) : otherwise;
    }

    private static Limits readLimits(List<String> words, char side) {
        final double none = Double.POSITIVE_INFINITY;
        String player = side == 'b' ? "p1" : "p2";
        double depth = number(words, "depth", none), nodes = number(words, "nodes", none), clock = number(words, player + "time", none);
        double milliseconds = Math.min(number(words, "movetime", none), Math.min(clock / 20 + number(words, player + "inc", 0) / 2, clock / 2));
        if (depth == none && nodes == none && milliseconds == none) milliseconds = 1000; // this loop cannot hear "stop" during a search
        return new Limits(depth, nodes, System.nanoTime() + 1e6 * milliseconds);
    }

    private static void report(Choice choice) {
        if (choice.nodes() != null) System.out.println("info nodes " + choice.nodes());
        if (choice.score() != null) {
            int plies = WIN - Math.abs(choice.score());
            System.out.println(plies < 1000 ? "info score mate " + Integer.signum(choice.score()) * plies : "info score cp " + choice.score());
        }
        StringJoiner text = new StringJoiner(isCapture(choice.move()) ? "x" : "-");
        for (int at : choice.move()) text.add("abcde".charAt(at % 5) + String.valueOf(at / 5 + 1));
        System.out.println("bestmove " + text);
    }
}
