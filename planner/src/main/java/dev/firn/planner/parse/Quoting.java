package dev.firn.planner.parse;

import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** String constants, to and from their written form. */
public final class Quoting {
    private static final Pattern ESCAPE =
            Pattern.compile("''|\\\\(?:([0-3][0-7]{2})|x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|(.))", Pattern.DOTALL);

    private Quoting() {}

    public static String quote(String value) {
        return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** The value of a constant in single quotes or between {@code $$}. */
    static String unquote(String constant) {
        if (constant.startsWith("$$")) {
            return constant.substring(2, constant.length() - 2);
        }
        String body = constant.substring(1, constant.length() - 1);
        return body.indexOf('\\') < 0 && body.indexOf('\'') < 0
                ? body
                : ESCAPE.matcher(body).replaceAll(escape -> Matcher.quoteReplacement(meaning(escape)));
    }

    private static String meaning(MatchResult escape) {
        for (int group = 1; group <= 3; group++) {
            if (escape.group(group) != null) {
                return Character.toString(Integer.parseInt(escape.group(group), group == 1 ? 8 : 16));
            }
        }
        String escaped = Objects.requireNonNullElse(escape.group(4), "'");
        return switch (escaped) {
            case "b" -> "\b";
            case "f" -> "\f";
            case "n" -> "\n";
            case "r" -> "\r";
            case "t" -> "\t";
            case "0" -> "\0";
            default -> escaped;
        };
    }
}
