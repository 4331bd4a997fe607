package dev.firn.planner.function.library;

import dev.firn.planner.error.CancelScope;
import dev.firn.planner.function.Operators;
import dev.firn.planner.function.emit.Kernel;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.SqlType.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Finding one string in another, and measuring how alike two are. */
final class MatchingFunctions {
    private static final String SOUNDEX_CODES = "01230120022455012623010202";
    private static final int SOUNDEX_LENGTH = 4;

    private static final long MOST_COMPARISONS = 1_000_000_000;

    private static final Kernel POSITION = Kernel.strict("POSITION", in -> {
        String text = Characters.of(in, 1);
        int found = Characters.indexOf(text, Characters.of(in, 0), Characters.offset(text, in.integer(2) - 1));
        return found < 0 || in.integer(2) > Characters.length(text) + 1 ? 0 : text.codePointCount(0, found) + 1;
    });

    private MatchingFunctions() {}

    static FunctionFamily family() {
        FunctionFamily f = new FunctionFamily("Searching and comparing strings");
        f.rule(
                "POSITION CHARINDEX",
                "string sought, string s, int start = 1",
                "Where a string first stands in another, counted from 1; 0 if nowhere.",
                call -> Characters.kind(call, 0, 1).is(Kind.TEXT) && call.arg(2).equals(Expr.Literal.count(1))
                        ? call.sql("instr($1, $0)", SqlType.COUNT, POSITION.javaForm(call.settings()))
                        : call.java(POSITION, SqlType.COUNT));
        test(
                f,
                "CONTAINS",
                "Whether the part stands anywhere in s.",
                "contains",
                (text, part) -> Characters.indexOf(text, part, 0) >= 0);
        test(f, "STARTSWITH", "Whether s starts with the part.", "starts_with", String::startsWith);
        test(f, "ENDSWITH", "Whether s ends with the part.", "ends_with", String::endsWith);
        f.rule("LIKE", "text s, text pattern, text escape?", "The LIKE operator.", call -> like(call, false));
        f.rule("ILIKE", "text s, text pattern, text escape?", "The ILIKE operator.", call -> like(call, true));
        f.java(
                "EDITDISTANCE",
                "text a, text b, int most?",
                "The Levenshtein distance, or the given maximum if that is less.",
                SqlType.COUNT,
                in -> Math.min(
                        distance(in.text(0), in.text(1)),
                        in.size() > 2 ? Math.max(0, in.integer(2)) : Integer.MAX_VALUE));
        f.java(
                "JAROWINKLER_SIMILARITY",
                "text a, text b",
                "How alike two strings are, from 0 to 100, ignoring case.",
                SqlType.COUNT,
                in -> (int) (100
                                * similarity(
                                        in.text(0).toLowerCase(Locale.ROOT),
                                        in.text(1).toLowerCase(Locale.ROOT))
                        + 1e-9));
        soundex(f, "SOUNDEX", "A code for how an English word sounds.", false);
        soundex(f, "SOUNDEX_P123", "SOUNDEX that keeps a second letter which sounds like the first.", true);
        return f;
    }

    private static void test(
            FunctionFamily f, String name, String description, String function, BiPredicate<String, String> test) {
        Kernel kernel = Kernel.strict(name, in -> test.test(Characters.of(in, 0), Characters.of(in, 1)));
        f.rule(
                name,
                "string s, string part",
                description,
                call -> Characters.kind(call, 0, 1).is(Kind.BINARY)
                        ? call.java(kernel, SqlType.BOOLEAN)
                        : call.sql(function + "($0, $1)", SqlType.BOOLEAN, kernel.javaForm(call.settings())));
    }

    private static Expr like(CallSite call, boolean ignoreCase) {
        return Operators.like(
                call.settings(),
                call.arg(0),
                List.of(call.arg(1)),
                call.has(2) ? call.arg(2) : null,
                ignoreCase,
                false);
    }

    private static void requireShort(String left, String right) {
        if ((long) left.length() * right.length() > MOST_COMPARISONS) {
            throw Values.invalid(
                    "The strings are too long to compare: their lengths multiplied may be at most " + MOST_COMPARISONS);
        }
    }

    /** Jaro's measure, raised for a shared prefix of up to four characters once it passes 0.7. */
    private static double similarity(String left, String right) {
        requireShort(left, right);
        int[] first = left.codePoints().toArray();
        int[] second = right.codePoints().toArray();
        int reach = Math.max(0, Math.max(first.length, second.length) / 2 - 1);
        BitSet taken = new BitSet();
        List<Integer> matched = new ArrayList<>();
        for (int i = 0; i < first.length; i++) {
            CancelScope.current().check();
            int code = first[i];
            IntStream.range(Math.max(0, i - reach), Math.min(second.length, i + reach + 1))
                    .filter(j -> second[j] == code && !taken.get(j))
                    .findFirst()
                    .ifPresent(j -> {
                        taken.set(j);
                        matched.add(code);
                    });
        }
        if (matched.isEmpty()) {
            return 0;
        }
        int[] places = taken.stream().toArray();
        long swaps = IntStream.range(0, places.length)
                        .filter(k -> second[places[k]] != matched.get(k))
                        .count()
                / 2;
        double count = places.length;
        double jaro = (count / first.length + count / second.length + (count - (double) swaps) / count) / 3;
        int differs = Arrays.mismatch(first, second);
        return jaro <= 0.7 || differs < 0 ? jaro : jaro + 0.1 * Math.min(4, differs) * (1 - jaro);
    }

    private static int distance(String left, String right) {
        requireShort(left, right);
        int[] columns = right.codePoints().toArray();
        int[] costs = IntStream.rangeClosed(0, columns.length).toArray();
        for (int code : left.codePoints().toArray()) {
            CancelScope.current().check();
            int diagonal = costs[0]++;
            for (int i = 1; i <= columns.length; i++) {
                int replaced = diagonal + (code == columns[i - 1] ? 0 : 1);
                diagonal = costs[i];
                costs[i] = Math.min(replaced, Math.min(costs[i], costs[i - 1]) + 1);
            }
        }
        return costs[columns.length];
    }

    private static void soundex(FunctionFamily f, String name, String description, boolean keepSecond) {
        f.java(name, "text s", description, SqlType.TEXT, in -> soundex(in.text(0), keepSecond));
    }

    private static String soundex(String text, boolean keepSecond) {
        StringBuilder code = new StringBuilder();
        char previous = '0';
        for (char letter :
                text.toUpperCase(Locale.ROOT).replaceAll("[^A-Z]", "").toCharArray()) {
            char sound = SOUNDEX_CODES.charAt(letter - 'A');
            if (code.isEmpty()) {
                code.append(letter);
                previous = keepSecond ? '0' : sound;
            } else if (letter != 'H' && letter != 'W') {
                code.append(sound == '0' || sound == previous ? "" : sound);
                previous = sound;
            }
        }
        return code.append("0000").substring(0, SOUNDEX_LENGTH);
    }
}
