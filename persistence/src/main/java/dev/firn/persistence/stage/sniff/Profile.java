package dev.firn.persistence.stage.sniff;

import dev.firn.persistence.stage.sniff.Hints.Decimal;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.SqlType;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What all the values of one column look like. */
final class Profile {
    private static final Pattern DATE_NAME = Pattern.compile("(.*_)?(DATE|DAY|DATUM|TIMESTAMP)(_.*)?|.*(DATE|_AT|_ON)");

    /** The sizes of a column's numbers under one decimal mark. */
    private static final class Digits {
        int whole;
        int scale;
        boolean fraction;
        boolean floating;

        void add(@Nullable String number) {
            if (number != null) {
                int own = NumberSpelling.scale(number);
                whole = Math.max(whole, NumberSpelling.wholeDigits(number));
                scale = Math.max(scale, own);
                fraction |= own > 1 || (own == 1 && !number.endsWith("0"));
                floating |= number.indexOf('E') >= 0;
            }
        }

        /** A whole number that went through a float comes back as 12.0, which says nothing about its scale. */
        SqlType type() {
            return floating || whole + scale > SqlType.MAX_DIGITS
                    ? SqlType.FLOAT
                    : SqlType.number(SqlType.MAX_DIGITS, fraction ? scale : 0);
        }
    }

    final Vote decimalPoint = new Vote();
    final Vote dayFirst = new Vote();

    private final Hints hints;
    private final Map<Family, Cell> examples = new EnumMap<>(Family.class);
    private final Map<Family, long[]> counts = new EnumMap<>(Family.class);
    private final Digits withPoint = new Digits();
    private final Digits withComma = new Digits();
    private boolean nested;
    private boolean code;
    private boolean commas;
    private boolean notFinite;
    private boolean timed;
    private boolean serialRange = true;
    private boolean sameUnit = true;
    private @Nullable String unit;
    private @Nullable Cell zoned;
    private @Nullable Cell unzoned;
    private @Nullable Cell shortYear;
    private @Nullable Cell quotedNumber;

    Profile(Hints hints) {
        this.hints = hints;
    }

    void add(Cell cell) {
        if (cell.origin() == Cell.Origin.NESTED) {
            nested = true;
            return;
        }
        String text = cell.text().strip();
        String bare = NumberSpelling.withoutUnits(text, hints.units());
        Family family = Family.of(bare);
        if (family == Family.NUMBER) {
            addNumber(cell, bare);
        } else if (family == Family.DATE) {
            addDate(cell, DateSpelling.read(text));
        } else if (family == Family.TEXT && sameUnit) {
            String own = NumberSpelling.unit(text);
            sameUnit = own != null && (unit == null || unit.equals(own));
            unit = own;
        }
        if (cell.origin() == Cell.Origin.STRING && (family == Family.NUMBER || family == Family.BOOLEAN)) {
            quotedNumber = quotedNumber == null ? cell : quotedNumber;
            family = Family.TEXT;
        }
        examples.putIfAbsent(family, cell);
        counts.computeIfAbsent(family, unseen -> new long[1])[0]++;
    }

    private void addNumber(Cell cell, String text) {
        String point = NumberSpelling.read(text, Decimal.POINT);
        String comma = cell.origin() == Cell.Origin.LITERAL ? point : NumberSpelling.read(text, Decimal.COMMA);
        decimalPoint.cast(cell, point, comma);
        commas |= text.indexOf(',') >= 0;
        withPoint.add(point);
        withComma.add(comma);
        notFinite |= point == null && comma == null;
        code |= cell.origin() == Cell.Origin.FIELD && NumberSpelling.isCode(text);
        if (serialRange) {
            double days = Double.parseDouble(point != null ? point : Objects.requireNonNullElse(comma, "0"));
            serialRange = days >= 20_000 && days < 70_000;
        }
    }

    private void addDate(Cell cell, @Nullable DateSpelling date) {
        if (date == null) {
            return;
        }
        dayFirst.cast(cell, date.dayFirst(), date.monthFirst());
        timed |= date.time() != null;
        zoned = zoned == null && date.offset() != null ? cell : zoned;
        unzoned = unzoned == null && date.offset() == null ? cell : unzoned;
        shortYear = shortYear == null && date.shortYear() ? cell : shortYear;
    }

    boolean hasCommas() {
        return commas;
    }

    boolean empty() {
        return !nested && counts.isEmpty();
    }

    @Nullable
    Cell shortYear() {
        return shortYear;
    }

    private long count(Family family) {
        return counts.getOrDefault(family, new long[1])[0];
    }

    /** The type that the values call for. A NUMBER's digits wait for {@link #numberType}. */
    SqlType infer(String column, Report report) {
        if (nested) {
            return SqlType.VARIANT;
        }
        Family leading = Stream.of(Family.NUMBER, Family.BOOLEAN, Family.DATE, Family.TIME)
                .max(Comparator.comparingLong(this::count))
                .orElseThrow();
        long others = counts.keySet().stream()
                .filter(family -> family != leading && family != Family.MISSING)
                .mapToLong(this::count)
                .sum();
        if (code || count(leading) == 0 || count(leading) < others) {
            return text(column, report);
        }
        if (others > 0) {
            throw mixed(column, leading);
        }
        return switch (leading) {
            case NUMBER -> numberOrSerial(column);
            case DATE -> dateType(column);
            case TIME -> SqlType.TIME;
            default -> SqlType.BOOLEAN;
        };
    }

    private SqlType text(String column, Report report) {
        if (sameUnit && unit != null) {
            throw Doubt.of("Column " + column + " holds numbers with a unit, such as " + examples.get(Family.TEXT)
                    + ". Use --unit '" + unit + "' to drop the unit, or --type " + column + "=text to keep it.");
        }
        if (quotedNumber != null) {
            report.note("Column " + column + " is text, because values such as " + quotedNumber
                    + " are in quotes (--type " + column + "=number changes that).");
        }
        return SqlType.TEXT;
    }

    private SqlException mixed(String column, Family leading) {
        Cell odd = examples.entrySet().stream()
                .filter(example -> example.getKey() != leading && example.getKey() != Family.MISSING)
                .map(Map.Entry::getValue)
                .min(Comparator.comparingLong(Cell::line))
                .orElseThrow();
        boolean topmost = examples.values().stream().allMatch(example -> example.line() >= odd.line());
        String cause = topmost
                ? " If that line is a row of units, use --skip-line; if it is the real header, use --header-line."
                : "";
        return Doubt.of("Column " + column + " holds " + leading.plural() + ", but not " + odd + ". Use --null to load"
                + " that value as NULL, --skip-line " + odd.line() + " to leave its row out, or --type " + column
                + "=text to keep the column as text." + cause);
    }

    private SqlType numberOrSerial(String column) {
        if (!serialRange || !DATE_NAME.matcher(column).matches()) {
            return SqlType.INTEGER;
        }
        if (hints.dates() != Hints.Dates.SERIAL) {
            throw Doubt.of("Column " + column + " may hold a spreadsheet's serial dates, such as "
                    + examples.get(Family.NUMBER) + ". Use --dates serial if so, or else --type " + column
                    + "=number.");
        }
        return withPoint.scale + withComma.scale > 0 ? SqlType.TIMESTAMP_NTZ : SqlType.DATE;
    }

    private SqlType dateType(String column) {
        if (zoned != null && unzoned != null) {
            throw Doubt.of(
                    "Column " + column + ": " + zoned + " has a time zone and " + unzoned + " has none. Use --type "
                            + column + "=timestamp_tz to read it in the session's zone, or --type " + column
                            + "=timestamp to drop the zones.");
        }
        return zoned != null ? SqlType.TIMESTAMP_TZ : timed ? SqlType.TIMESTAMP_NTZ : SqlType.DATE;
    }

    SqlType numberType(Decimal decimal) {
        return notFinite ? SqlType.FLOAT : (decimal == Decimal.POINT ? withPoint : withComma).type();
    }
}
