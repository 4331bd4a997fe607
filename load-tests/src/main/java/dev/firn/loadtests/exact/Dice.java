package dev.firn.loadtests.exact;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Seeded choices. In a template, {@code «a|b|c»} is one of its options, and a name in braces one of its fragments. */
final class Dice {
    private static final Pattern CHOICE = Pattern.compile("«([^«»]*)»|\\{(\\w+)(?::(\\w))?}");
    /** The options of each fragment, between bars. {@code @} is the alias that the template gives after a colon. */
    private static final Map<String, String> FRAGMENTS = Map.of(
            "n", "0|1|1|2|3",
            "key", "0|1|1|2|2|3|NULL",
            "value", "-2|0|1|1|2|3|5|7|9|NULL",
            "text", "'a'|'a'|'b'|'c'|''|NULL",
            "cmp", "=|<>|<|<=|>|>=",
            "int", "@.k|@.k|@.v|@.v|@.v + 1|@.k + @.v|COALESCE(@.k, 0)|ABS(@.v) % 3|NULLIF(@.v, 1)",
            "test",
                    "@.v {cmp} {n}|@.k {cmp} {n}|@.k IS NOT NULL|@.v IS NULL|@.s <> 'b'|@.k < @.v"
                            + "|@.k IN (1, 2)|(@.k = 1 OR @.v > 2)|@.v + @.k > {n}",
            "dir", "ASC NULLS LAST|DESC NULLS LAST|ASC NULLS FIRST|DESC NULLS FIRST",
            "on",
                    "x.k = y.k|x.k = y.k|x.k = y.k|x.v = y.k|x.k = y.k AND x.s = y.s"
                            + "|x.k = y.k AND x.v {cmp} y.v|x.k = y.k AND {test:y}|x.k = y.k AND {test:x}|x.k + 1 = y.v"
                            + "|x.v < y.k|(x.k = y.k OR x.v = y.v)|x.k IS NOT DISTINCT FROM y.k|x.s = y.s");

    private final Random random;

    Dice(long seed) {
        // Neighbouring seeds give Random almost the same first draws.
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    boolean oneIn(int odds) {
        return below(odds) == 0;
    }

    <T> T pick(List<T> options) {
        return options.get(below(options.size()));
    }

    String expand(String template) {
        String text = template;
        for (Matcher next = CHOICE.matcher(text); next.find(); next = CHOICE.matcher(text)) {
            String options = next.group(1) != null
                    ? next.group(1)
                    : Objects.requireNonNull(FRAGMENTS.get(next.group(2))).replace("@", String.valueOf(next.group(3)));
            String chosen = pick(List.of(options.split("\\|", -1)));
            text = text.substring(0, next.start()) + chosen + text.substring(next.end());
        }
        return text;
    }
}
