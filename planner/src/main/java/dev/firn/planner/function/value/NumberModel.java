package dev.firn.planner.function.value;

import dev.firn.planner.error.CancelScope;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Snowflake's format models for numbers, such as {@code $9,999.00}. */
final class NumberModel {
    private static final Pattern ELEMENT =
            Pattern.compile("\"[^\"]*\"|TM9|TME|TM|FM|FX|MI|E{2,5}|[09XDGBS$.,%_ ():;/=-]", Pattern.CASE_INSENSITIVE);

    private final String source;
    /** Elements in upper case, except quoted text and the letters whose case shows in the output. */
    private final List<String> elements = new ArrayList<>();

    private int wholeDigits;
    private int fractionDigits;
    private boolean hex;
    private boolean scientific;

    private NumberModel(String source) {
        Values.checkFormat(source);
        this.source = source;
        Matcher matcher = ELEMENT.matcher(source);
        for (int at = 0; at < source.length(); at = matcher.end()) {
            if (!matcher.region(at, source.length()).lookingAt()) {
                throw Values.invalid("Bad number format " + Values.quote(source) + ": no element starts at "
                        + Values.quote(source.substring(at)) + ". Put literal text in double quotes");
            }
            add(matcher.group());
        }
    }

    private void add(String written) {
        String upper = written.toUpperCase(Locale.ROOT);
        if (isDigit(written)) {
            hex |= upper.equals("X");
            if (has(".")) {
                fractionDigits++;
            } else {
                wholeDigits++;
            }
        }
        scientific |= upper.startsWith("EE");
        elements.add(
                switch (upper.charAt(0)) {
                    case '"', 'X', 'E' -> written;
                    case 'D' -> ".";
                    case 'G' -> ",";
                    default -> upper;
                });
    }

    private static boolean isDigit(String element) {
        return element.length() == 1 && "09Xx".contains(element);
    }

    private boolean has(String element) {
        return elements.contains(element);
    }

    static String format(BigDecimal value, String model) {
        return new NumberModel(model).write(value);
    }

    /** The model may list alternatives, separated by bars. */
    static BigDecimal parse(String text, String model) {
        for (String alternative : model.split("\\|", -1)) {
            BigDecimal value = alternative.equalsIgnoreCase("AUTO")
                    ? Numbers.parse(text)
                    : new NumberModel(alternative).read(text);
            if (value != null) {
                return value;
            }
        }
        throw new SqlException(
                ErrorCode.INVALID_NUMBER,
                "Can't parse " + Values.quote(text) + " as number with format " + Values.quote(model));
    }

    private String write(BigDecimal given) {
        BigDecimal value = has("%") ? given.movePointRight(2) : given;
        int exponent = scientific && value.signum() != 0 ? exponentFor(value) : 0;
        BigDecimal rounded = value.movePointLeft(exponent).setScale(fractionDigits, RoundingMode.HALF_UP);
        boolean negative = rounded.signum() < 0;
        boolean signed = has("S") || has("MI");
        String digits = digits(rounded, signed);
        boolean fill = !has("FM");
        StringBuilder out = new StringBuilder();
        String prefix = has("S") && elements.indexOf("S") < firstPlace()
                ? (negative ? "-" : "+")
                : signed || hex || firstPlace() == elements.size() ? "" : negative ? "-" : fill ? " " : "";
        boolean started = false;
        int place = 0;
        for (int i = 0; i < elements.size(); i++) {
            String element = elements.get(i);
            boolean numeric = isDigit(element) || element.equals(".");
            char digit = isDigit(element) ? digits.charAt(place++) : '.';
            if (numeric && digit != ' ' && !started) {
                out.append(prefix).append(has("$") && elements.indexOf("$") < i ? "$" : "");
                started = true;
            }
            String text = numeric
                    ? String.valueOf(digit)
                    : switch (element.toUpperCase(Locale.ROOT)) {
                        case "," -> started ? "," : " ";
                        case "$" -> i > firstPlace() || firstPlace() == elements.size() ? "$" : "";
                        case "S" -> i < firstPlace() ? "" : negative ? "-" : "+";
                        case "MI" -> negative ? "-" : " ";
                        case "B", "FM", "FX", "_" -> "";
                        case "TM", "TM9" -> value.toPlainString();
                        case "TME" ->
                            value.movePointLeft(Numbers.exponent(value))
                                            .stripTrailingZeros()
                                            .toPlainString() + "E" + Numbers.exponent(value);
                        case "EE", "EEE", "EEEE", "EEEEE" -> exponentText(element, exponent);
                        default -> element.replace("\"", "");
                    };
            out.append(!fill && text.equals(" ") && !element.contains(" ") ? "" : text);
        }
        return out.toString();
    }

    private int firstPlace() {
        int at = 0;
        while (at < elements.size()
                && !isDigit(elements.get(at))
                && !elements.get(at).equals(".")) {
            at++;
        }
        return at;
    }

    private int exponentFor(BigDecimal value) {
        int places = Math.max(1, wholeDigits + fractionDigits);
        return Numbers.exponent(value.round(new MathContext(places))) - wholeDigits + 1;
    }

    private static String exponentText(String element, int exponent) {
        String digits = Integer.toString(Math.abs(exponent));
        String sign = exponent < 0 ? "-" : element.length() > 2 ? "+" : "";
        return element.charAt(0) + sign + "0".repeat(Math.max(0, element.length() - 2 - digits.length())) + digits;
    }

    /** A character for each digit position: blank where a 9 hides a zero, and all hashes on overflow. */
    private String digits(BigDecimal rounded, boolean signed) {
        int places = wholeDigits + fractionDigits;
        BigInteger unscaled = rounded.unscaledValue();
        if (hex && !signed && unscaled.signum() < 0 && unscaled.bitLength() < 4 * places) {
            unscaled = unscaled.add(BigInteger.ONE.shiftLeft(4 * places));
        }
        String text = unscaled.abs().toString(hex ? 16 : 10);
        if (text.length() > places || (hex && !signed && unscaled.signum() < 0)) {
            return "#".repeat(places);
        }
        char[] digits =
                ("0".repeat(places - text.length()) + (has("x") ? text : text.toUpperCase(Locale.ROOT))).toCharArray();
        List<String> positions = elements.stream().filter(NumberModel::isDigit).toList();
        int hideable = has("B") ? wholeDigits : wholeDigits - 1;
        for (int i = 0; i < hideable && digits[i] == '0' && !positions.get(i).equals("0"); i++) {
            digits[i] = ' ';
        }
        for (int i = places - 1;
                i >= wholeDigits && digits[i] == '0' && !positions.get(i).equals("0");
                i--) {
            digits[i] = ' ';
        }
        return new String(digits);
    }

    private @Nullable BigDecimal read(String text) {
        Matcher matcher = Pattern.compile(pattern(), Pattern.CASE_INSENSITIVE)
                .matcher(CancelScope.current().checking(text.trim()));
        if (!matcher.matches()) {
            return null;
        }
        String number = matcher.group("number").replace(",", "");
        String unsigned = text.substring(0, text.indexOf(matcher.group("number")))
                + (has("S") || has("MI")
                        ? text.substring(text.indexOf(matcher.group("number"))
                                + matcher.group("number").length())
                        : "");
        if (number.isEmpty() || number.equals(".")) {
            return has("B") ? BigDecimal.ZERO : null;
        }
        BigDecimal value = hex ? new BigDecimal(new BigInteger(number, 16)) : Numbers.parse(number);
        value = has("%") ? value.movePointLeft(2) : value;
        return unsigned.contains("-") && !has("-") ? value.negate() : value;
    }

    private String pattern() {
        StringBuilder regex = new StringBuilder(has("S") || has("MI") ? "" : "[+-]?");
        boolean seen = false;
        for (String element : elements) {
            if (isDigit(element) || element.equals(".") || element.startsWith("TM")) {
                regex.append(seen ? "" : "\\s*(?<number>" + numberPattern(element.startsWith("TM")) + ")");
                seen = true;
                continue;
            }
            regex.append(
                    switch (element.toUpperCase(Locale.ROOT)) {
                        case "S", "MI" -> "[+-]?";
                        case " ", "_" -> "\\s*";
                        case ",", "B", "FM", "FX", "EE", "EEE", "EEEE", "EEEEE" -> "";
                        default -> Pattern.quote(element.replace("\"", ""));
                    });
        }
        if (!seen) {
            throw Values.invalid("Bad number format " + Values.quote(source) + ": it has no digits");
        }
        return regex.toString();
    }

    private String numberPattern(boolean free) {
        if (free) {
            return "\\d*\\.?\\d*(?:E[+-]?\\d{1,3})?";
        }
        if (hex) {
            return "\\p{XDigit}{1," + wholeDigits + "}";
        }
        return (has(",") ? "(?:\\d,?)" : "\\d") + "{0," + wholeDigits + "}"
                + (has(".") ? "(?:\\.\\d{0," + fractionDigits + "})?" : "")
                + (scientific ? "E[+-]?\\d{1,3}" : "");
    }
}
