package dev.firn.persistence.stage.sniff;

import dev.firn.persistence.stage.sniff.Hints.Decimal;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as people write them: grouped, with either decimal mark, and negative in any of four ways. */
final class NumberSpelling {
    private static final int MAX_LENGTH = 80;
    private static final Pattern WITH_POINT = spelling("\\.", ",");
    private static final Pattern WITH_COMMA = spelling(",", "\\.");
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[-+]?inf(inity)?");
    private static final Pattern CODE = Pattern.compile("0\\d+|\\+\\d{7,}|\\d{39,}");
    private static final Pattern MEASURE = Pattern.compile(
            "-?(\\p{Sc}|[A-Z]{3}\\h)\\h?-?\\d[\\d.,]*|-?\\d[\\d.,\\h]*?(\\h?[%\\p{Sc}]|\\h[\\p{L}°/²³]{1,5}|[a-z]{2,3})");

    private NumberSpelling() {}

    /** An ordinary space groups digits only before a fraction: without one it may be a telephone number. */
    private static Pattern spelling(String mark, String group) {
        return Pattern.compile("(\\d*|[1-9]\\d{0,2}(?:" + group + "\\d{3})+|[1-9]\\d?(?:" + group + "\\d\\d)+" + group
                + "\\d{3}"
                + "|[1-9]\\d{0,2}(?:['’\\u00a0\\u202f\\u2009]\\d{3})+|[1-9]\\d{0,2}(?: \\d{3})+(?=" + mark + "))"
                + "(?:" + mark + "(\\d+))?([eE][-+]?\\d{1,3})?");
    }

    /** The number in plain digits, with a point; with an exponent only if it is too great or small for that. */
    static @Nullable String read(String text, Decimal decimal) {
        if (isPlain(text, decimal == Decimal.POINT)) {
            return text;
        }
        if (text.length() > MAX_LENGTH || !startsLikeNumber(text)) {
            return null;
        }
        String body = halfWidth(text);
        String unsigned = body.replaceFirst("^\\((.*)\\)$|^-(.*)$|^(.*)-$", "$1$2$3");
        String sign = unsigned.length() < body.length() ? "-" : "";
        Matcher parts = (decimal == Decimal.POINT ? WITH_POINT : WITH_COMMA)
                .matcher(sign.isEmpty() && body.startsWith("+") ? body.substring(1) : unsigned);
        if (!parts.matches() || (parts.group(1).isEmpty() && parts.group(2) == null)) {
            return null;
        }
        String digits = sign + "0" + parts.group(1).replaceAll("\\D", "")
                + (parts.group(2) == null ? "" : "." + parts.group(2));
        if (parts.group(3) == null) {
            return new BigDecimal(digits).toPlainString();
        }
        BigDecimal value = new BigDecimal(digits + parts.group(3)).stripTrailingZeros();
        return Math.abs(value.scale()) > SqlType.MAX_DIGITS ? value.toString() : value.toPlainString();
    }

    private static boolean startsLikeNumber(String text) {
        return !text.isEmpty() && (Character.isDigit(text.charAt(0)) || "-+−(.,－".indexOf(text.charAt(0)) >= 0);
    }

    private static boolean isPlain(String text, boolean pointAllowed) {
        int first = text.startsWith("-") ? 1 : 0;
        boolean point = pointAllowed;
        for (int i = first; i < text.length(); i++) {
            char found = text.charAt(i);
            if (found == '.' && point && i > first && i < text.length() - 1) {
                point = false;
            } else if (found < '0' || found > '9') {
                return false;
            }
        }
        return text.length() > first;
    }

    private static String halfWidth(String text) {
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char found = text.charAt(i);
            plain.append(found >= '！' && found <= '～' ? (char) (found - '！' + '!') : found == '−' ? '-' : found);
        }
        return plain.toString();
    }

    static boolean notFinite(String text) {
        return text.length() <= 9 && NOT_FINITE.matcher(text).matches();
    }

    /** Digits that would not survive as a number: postal codes, telephone numbers and long ids. */
    static boolean isCode(String number) {
        return (number.startsWith("0") || number.startsWith("+") || number.length() > SqlType.MAX_DIGITS)
                && CODE.matcher(number).matches();
    }

    /** The currency or unit that stands beside a number, if that is what the text is. */
    static @Nullable String unit(String text) {
        Matcher measure = MEASURE.matcher(text);
        return text.length() <= MAX_LENGTH && measure.matches()
                ? Objects.requireNonNullElse(measure.group(1), measure.group(2)).replaceAll("\\h", "")
                : null;
    }

    static String withoutUnits(String text, List<String> units) {
        String bare = text;
        for (String unit : units) {
            bare = bare.replace(unit, "").replaceAll("^\\h+|\\h+$", "");
        }
        return bare;
    }

    static int scale(String plain) {
        int point = plain.indexOf('.');
        return point < 0 ? 0 : plain.length() - point - 1;
    }

    static int wholeDigits(String plain) {
        int first = plain.startsWith("-") ? 1 : 0;
        while (first < plain.length() && plain.charAt(first) == '0') {
            first++;
        }
        int point = plain.indexOf('.');
        return (point < 0 ? plain.length() : point) - first;
    }
}
