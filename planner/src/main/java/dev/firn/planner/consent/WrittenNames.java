package dev.firn.planner.consent;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Finds what may be names in stored text. It goes by words and not by the grammar, so it also finds those in strings that
 * a block executes, and many that are no names.
 */
final class WrittenNames {
    private static final String WORD = "[\\p{L}_][\\p{L}\\d_$]*+";
    private static final String PART = "(?:" + WORD + "|\"(?:[^\"\\n]++|\"\")++\")";
    private static final Pattern TOKEN = Pattern.compile(PART + "|\\.\\s*+\\.");
    private static final Pattern PLAIN = Pattern.compile(dotted(WORD));
    private static final Pattern QUOTED = Pattern.compile(dotted(PART));
    private static final Pattern CALLED =
            Pattern.compile("(?i)\\bCALL\\s++(?:IDENTIFIER\\s*+\\(\\s*+'++)?(" + dotted(PART) + ")");
    private static final Pattern COMPUTING =
            Pattern.compile("(?i)\\b(IMMEDIATE|IDENTIFIER|USE|TABLE\\s*+\\(\\s*+[:$?])");

    private WrittenNames() {}

    private static String dotted(String part) {
        return part + "(?:\\s*+\\.\\s*+(?:\\.\\s*+)?" + part + "){0,2}";
    }

    /** Each name with its beginnings, since {@code s.t.c} may be a column of {@code s.t}. */
    static Set<List<String>> in(String text) {
        Set<List<String>> names = new HashSet<>();
        // A stray double quote in a string would hide words from the second pattern.
        for (Pattern pattern : List.of(PLAIN, QUOTED)) {
            pattern.matcher(text).results().map(found -> parts(found.group())).forEach(parts -> {
                for (int length = 1; length <= parts.size(); length++) {
                    names.add(parts.subList(0, length));
                }
            });
        }
        return names;
    }

    static boolean calls(String text, List<String> name) {
        return CALLED.matcher(text)
                .results()
                .anyMatch(found -> parts(found.group(1)).equals(name));
    }

    /** Whether a block may reach objects whose names it does not spell out. */
    static boolean computesNames(String text) {
        return COMPUTING.matcher(text).find();
    }

    private static List<String> parts(String name) {
        return TOKEN.matcher(name).results().map(token -> part(token.group())).toList();
    }

    private static String part(String token) {
        return switch (token.charAt(0)) {
            case '.' -> "PUBLIC";
            case '"' -> token.substring(1, token.length() - 1).replace("\"\"", "\"");
            default -> token.toUpperCase(Locale.ROOT);
        };
    }
}
