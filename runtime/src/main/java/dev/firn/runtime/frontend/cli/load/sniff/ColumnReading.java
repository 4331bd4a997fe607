package dev.firn.runtime.frontend.cli.load.sniff;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.math.IntMath;
import dev.firn.persistence.load.text.JsonText;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.frontend.cli.load.sniff.Hints.Dates;
import dev.firn.runtime.frontend.cli.load.sniff.Hints.Decimal;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rewrites one column's values as COPY reads them. It makes COPY's checks too, so errors name the original lines. */
final class ColumnReading {
    private static final Pattern BOOLEAN = Pattern.compile("(?i)true|false|t|f|yes|no|y|n|on|off|1|0");

    private final Field field;
    private final Decimal decimal;
    private final Dates dates;
    private final Hints hints;
    private final SniffProgress listener;
    private final Set<String> noted = new HashSet<>();

    ColumnReading(Field field, Decimal decimal, Dates dates, Hints hints, SniffProgress listener) {
        this.field = field;
        this.decimal = decimal;
        this.dates = dates;
        this.hints = hints;
        this.listener = listener;
    }

    Field field() {
        return field;
    }

    @Nullable
    String tidy(long line, @Nullable Cell cell) {
        String value = cell == null ? null : value(cell);
        if (value == null && !field.nullable()) {
            throw Ambiguity.of("Column " + field.name() + " is NOT NULL, but has no value on line " + line
                    + ". Fill it in, or use --skip-line " + line + ".");
        }
        return value;
    }

    private @Nullable String value(Cell cell) {
        SqlType type = field.type();
        if (type.is(SqlType.Kind.TEXT)) {
            return text(cell);
        }
        if (type.holdsJson() && cell.origin() != Cell.Origin.FIELD) {
            return cell.origin() == Cell.Origin.STRING ? new TextNode(cell.text()).toString() : cell.text();
        }
        String text = cell.text().strip();
        if (text.isEmpty() || ValueKind.meansMissing(text)) {
            note(cell, "and its like load as NULL");
            return null;
        }
        return switch (type.kind()) {
            case NUMBER -> exact(cell, number(cell, text));
            case FLOAT -> NumberSpelling.notFinite(text) ? text : floating(cell, number(cell, text));
            case BOOLEAN -> valid(cell, BOOLEAN.matcher(text).matches() ? text : null, "a boolean");
            case TIME ->
                fitted(cell, valid(cell, DateSpelling.readTime(text), "a time"))
                        .format(DateTimeFormatter.ISO_LOCAL_TIME);
            case DATE, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ -> date(cell, text);
            case BINARY -> valid(cell, text.length() % 2 == 0 && text.matches("\\p{XDigit}*") ? text : null, "hex");
            default -> valid(cell, JsonText.isValid(text) ? text : null, "JSON");
        };
    }

    private String text(Cell cell) {
        String text = hints.verbatim() ? cell.text() : Normalizer.normalize(cell.text(), Normalizer.Form.NFC);
        int limit = field.type().precision();
        if (text.length() > limit && text.codePointCount(0, text.length()) > limit) {
            throw Ambiguity.of("Column " + field.name() + " is " + field.type() + ", and " + cell
                    + " is longer. Widen the column, or use --skip-line " + cell.line() + ".");
        }
        if (!hints.verbatim() && (text.strip().length() < text.length() || text.indexOf('\u00a0') >= 0)) {
            note(cell, "keeps its quoted or no-break spaces");
        }
        if (!text.equals(cell.text())) {
            note(cell, "and its like load in Unicode's composed form (--verbatim changes that)");
        }
        return text;
    }

    private String number(Cell cell, String text) {
        Decimal mark = cell.origin() == Cell.Origin.LITERAL ? Decimal.POINT : decimal;
        String number = NumberSpelling.read(NumberSpelling.withoutUnits(text, hints.units()), mark);
        String unit = number == null ? NumberSpelling.unit(text) : null;
        if (unit != null) {
            throw Ambiguity.of(
                    "Column " + field.name() + ": " + cell + " has a unit. Use --unit '" + unit + "' to drop it.");
        }
        if (number != null && (text.startsWith("(") || text.endsWith("-"))) {
            note(cell, "and its like load as negative numbers");
        } else if (cell.origin() != Cell.Origin.LITERAL && NumberSpelling.hasBareExponent(text)) {
            note(cell, "and its like load as numbers with an exponent");
        }
        return valid(cell, number, mark == Decimal.POINT ? "a number" : "a number with a decimal comma");
    }

    private String floating(Cell cell, String number) {
        if (!NumberSpelling.fitsFloat(number)) {
            valid(cell, Double.isFinite(Double.parseDouble(number)) ? number : null, "within the range of FLOAT");
            requireWhole(cell, false, "digits");
        }
        return number;
    }

    /** The time as it is. Only with --round may it have more digits than the column, which COPY then drops. */
    private LocalTime fitted(Cell cell, LocalTime time) {
        int step = IntMath.pow(10, 9 - field.type().precision());
        requireWhole(cell, time.toNanoOfDay() % step == 0 && !DateSpelling.finerThanNanos(cell.text()), "digits");
        return time;
    }

    private String exact(Cell cell, String number) {
        SqlType type = field.type();
        String fitted = number;
        if (NumberSpelling.scale(number) > type.scale() || number.indexOf('E') >= 0) {
            BigDecimal value = new BigDecimal(number);
            BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
            requireWhole(cell, rounded.compareTo(value) == 0, "digits");
            fitted = rounded.toPlainString();
        }
        return valid(
                cell,
                NumberSpelling.wholeDigits(fitted) <= type.precision() - type.scale() ? fitted : null,
                "within the range of " + type);
    }

    private String date(Cell cell, String text) {
        DateSpelling spelled = DateSpelling.read(
                text.length() == 8 ? text.replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)$", "$1-$2-$3") : text);
        String number = spelled == null ? NumberSpelling.read(text, decimal) : null;
        if (number != null && dates != Dates.SERIAL) {
            throw Ambiguity.of("Column " + field.name() + " holds dates, but " + cell
                    + " is a number. If it is a spreadsheet's serial date, use --dates serial.");
        }
        DateSpelling date = valid(cell, number == null ? spelled : DateSpelling.serial(number), "a date");
        LocalDate day = dates == Dates.MDY
                ? valid(cell, date.monthFirst(), "a date with the month first")
                : valid(cell, date.dayFirst(), "a date with the day first");
        LocalTime time = Objects.requireNonNullElse(date.time(), LocalTime.MIDNIGHT);
        if (date.offset() != null
                && (field.type().is(SqlType.Kind.DATE) || field.type().is(SqlType.Kind.TIMESTAMP_NTZ))) {
            note(cell, "and its like lose their time zone, which the column's type does not hold");
        }
        if (field.type().is(SqlType.Kind.DATE)) {
            requireWhole(cell, time.equals(LocalTime.MIDNIGHT), "its time of day");
            return day.toString();
        }
        String seconds = time.getSecond() == 0 && time.getNano() == 0 ? ":00" : "";
        return day + " " + fitted(cell, time) + seconds + (date.offset() == null ? "" : " " + date.offset());
    }

    /** Reports each note only once for the column. */
    private void note(Cell cell, String treatment) {
        if (noted.add(treatment)) {
            listener.note("Column " + field.name() + ": " + cell + " " + treatment + ".");
        }
    }

    private void requireWhole(Cell cell, boolean whole, String lost) {
        if (!whole && !hints.round()) {
            throw Ambiguity.of("Column " + field.name() + " is " + field.type() + ", so " + cell + " would lose " + lost
                    + ". Use --round to allow that.");
        }
    }

    private <T> T valid(Cell cell, @Nullable T value, String expected) {
        if (value == null) {
            throw Ambiguity.of(
                    "Column " + field.name() + ": " + cell + " is not " + expected + ". Use --null to load that"
                            + " value as NULL, or --skip-line " + cell.line() + " to leave its row out.");
        }
        return value;
    }
}
