package dev.firn.runtime.frontend.cli.load.sniff;

import dev.firn.planner.type.SqlType;
import dev.firn.runtime.frontend.cli.load.sniff.Hints.Decimal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as people write them: grouped, with either decimal mark, and negative in any of four ways. */
final class NumberSpelling {
    private static final int MAX_LENGTH = 80;
    private static final int FLOAT_DIGITS = 15;
    private static final Pattern WITH_POINT = spelling("\\.", ",");
    private static final Pattern WITH_COMMA = spelling(",", "\\.");
    private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[-+]?inf(inity)?");
    private static final Pattern CODE = Pattern.compile("[-+]?0\\d.*|\\+\\d{7,}|\\d{39,}");
    private static final Pattern BARE_EXPONENT = Pattern.compile("\\d+[eE]\\d+");
    private static final Pattern ADDRESS = Pattern.compile("(?:(?:1\\d\\d|2[0-4]\\d|25[0-5]|\\d\\d?)(?:\\.|$)){4}");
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
        return (number.startsWith("0")
                        || number.startsWith("-0")
                        || number.startsWith("+")
                        || number.length() > SqlType.MAX_DIGITS)
                && CODE.matcher(number).matches();
    }

    /** As in 12E3. Programs write an exponent with a sign or after a fraction, so this may well be a code. */
    static boolean hasBareExponent(String number) {
        return hasExponent(number) && BARE_EXPONENT.matcher(number).matches();
    }

    /** Whether it has a fraction or a signed exponent, as codes do not. */
    static boolean isMeasured(String number) {
        return number.indexOf('.') >= 0
                || number.indexOf(',') >= 0
                || (hasExponent(number) && !hasBareExponent(number));
    }

    private static boolean hasExponent(String number) {
        return number.indexOf('E') >= 0 || number.indexOf('e') >= 0;
    }

    /** An IP address such as 192.168.100.200 also reads as digits in groups. */
    static boolean isAddress(String number) {
        return ADDRESS.matcher(number).matches();
    }

    /** Whether the nearest FLOAT gives every digit back, for a number as {@link #read} spells it. */
    static boolean fitsFloat(String number) {
        if (number.length() <= FLOAT_DIGITS && number.indexOf('E') < 0) {
            return true;
        }
        double nearest = Double.parseDouble(number);
        if (Double.isInfinite(nearest) || number.length() > MAX_LENGTH) {
            return false;
        }
        BigDecimal value = new BigDecimal(number).stripTrailingZeros();
        // Programs print a float either with a set number of digits, or with the fewest that identify it.
        return new BigDecimal(nearest)
                                .round(new MathContext(value.precision(), RoundingMode.HALF_EVEN))
                                .compareTo(value)
                        == 0
                || BigDecimal.valueOf(nearest).compareTo(value) == 0;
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
            // A unit between digits is not dropped: 5m30 is not 530.
            String quoted = Pattern.quote(unit);
            bare = bare.replaceAll("(?<!\\d)" + quoted + "|" + quoted + "(?!\\d)", "")
                    .replaceAll("^\\h+|\\h+$", "");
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
