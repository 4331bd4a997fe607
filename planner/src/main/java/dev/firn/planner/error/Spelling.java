package dev.firn.planner.error;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Spells names as SQL does, and finds what a mistyped word was meant to be. */
public final class Spelling {
    private static final Pattern PLAIN = Pattern.compile("[A-Z_][A-Z0-9_$]*");

    private Spelling() {}

    /** The known word at the least edit distance, ignoring case, if it is close enough to have been meant. */
    public static Optional<String> nearest(String word, Collection<String> known) {
        String typed = word.toUpperCase(Locale.ROOT);
        int fewest = Math.min(3, (typed.length() + 1) / 3) + 1;
        String nearest = null;
        for (String candidate : new TreeSet<>(known)) {
            if (Math.abs(candidate.length() - typed.length()) < fewest) {
                int edits = edits(typed, candidate.toUpperCase(Locale.ROOT));
                if (edits < fewest) {
                    fewest = edits;
                    nearest = candidate;
                }
            }
        }
        return Optional.ofNullable(nearest);
    }

    /** Edit distance, in which swapping two neighbours is one edit. */
    private static int edits(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replaced = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }

    /** One part of a name, in double quotes if folding would change it. */
    public static String identifier(String part) {
        return PLAIN.matcher(part).matches() ? part : '"' + part.replace("\"", "\"\"") + '"';
    }

    public static String identifier(List<String> parts) {
        return parts.stream().map(Spelling::identifier).collect(Collectors.joining("."));
    }
}
