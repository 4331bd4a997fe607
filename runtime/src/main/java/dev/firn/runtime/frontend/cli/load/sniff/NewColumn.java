package dev.firn.runtime.frontend.cli.load.sniff;

import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.frontend.cli.load.sniff.ColumnProfile.Trait;
import dev.firn.runtime.frontend.cli.load.sniff.Hints.Decimal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the type of a new table's column. Where no other type holds every value, it is text, which changes nothing,
 * and a note says why and which flag would give a typed column.
 */
record NewColumn(String name, ColumnProfile profile, Hints hints, SniffProgress listener) {
    private static final Pattern DATE_NAME = Pattern.compile("(.*_)?(DATE|DAY|DATUM|TIMESTAMP)(_.*)?|.*(DATE|_AT|_ON)");
    private static final List<ValueKind> TYPED =
            List.of(ValueKind.NUMBER, ValueKind.BOOLEAN, ValueKind.DATE, ValueKind.TIME);

    /** The type that --type gives or the values call for. A NUMBER's digits wait for {@link #numberType}. */
    SqlType type() {
        return given().findFirst().orElseGet(this::inferred);
    }

    private Stream<SqlType> given() {
        return hints.types().entrySet().stream()
                .filter(typed -> ColumnNames.alike(name, typed.getKey()))
                .map(Map.Entry::getValue);
    }

    private SqlType inferred() {
        if (profile.has(Trait.NESTED)) {
            return SqlType.VARIANT;
        }
        ValueKind leading =
                TYPED.stream().max(Comparator.comparingLong(profile::count)).orElseThrow();
        List<Cell> others = Stream.of(ValueKind.values())
                .filter(kind -> kind != leading && kind != ValueKind.MISSING)
                .flatMap(kind -> profile.examples(kind).stream())
                .sorted(Comparator.comparingLong(Cell::line))
                .toList();
        if (profile.has(Trait.QUOTED)) {
            return text("values such as " + profile.first(Trait.QUOTED) + " are in quotes", typeFlag("number"));
        }
        if (!profile.units().isEmpty()) {
            return text(
                    "its numbers have units, such as "
                            + profile.examples(ValueKind.TEXT).get(0),
                    flags("--unit", profile.units()));
        }
        // A column of names with one value such as 1984 needs no note on why it is text.
        boolean prose =
                others.size() > ColumnProfile.FEW && profile.count(leading) * 20 < profile.count(ValueKind.TEXT);
        if (prose || profile.count(leading) == 0) {
            return SqlType.TEXT;
        }
        if (!others.isEmpty()) {
            return mixed(leading, others);
        }
        return switch (leading) {
            case NUMBER -> numberOrCode();
            case DATE -> unlessTooFine(dateType());
            case TIME -> unlessTooFine(SqlType.TIME);
            default -> SqlType.BOOLEAN;
        };
    }

    private SqlType mixed(ValueKind leading, List<Cell> others) {
        Cell odd = others.get(0);
        Cell usual = profile.examples(leading).get(0);
        String type = leading == ValueKind.DATE && profile.has(Trait.TIMED)
                ? "timestamp"
                : leading.name().toLowerCase(Locale.ROOT);
        String flags = others.size() <= ColumnProfile.FEW && others.stream().allMatch(Cell::isShort)
                ? flags("--null", Lists.map(others, Cell::text))
                : typeFlag(type) + ", with --null for each other value,";
        // Only a lone value above all the others can be a row of units.
        boolean heading = odd.line() < usual.line() && others.size() == 1;
        return text(
                "it mixes " + leading.plural + ", such as " + usual + ", with " + odd,
                heading ? flags + ", or --skip-line " + odd.line() + " for a row of units," : flags);
    }

    private SqlType numberOrCode() {
        if (profile.has(Trait.CODE)) {
            return code(profile.first(Trait.CODE));
        }
        if (profile.has(Trait.BARE_EXPONENT) && !profile.has(Trait.MEASURED)) {
            return code(profile.first(Trait.BARE_EXPONENT));
        }
        Cell example = profile.examples(ValueKind.NUMBER).get(0);
        if (!profile.has(Trait.NOT_AN_ADDRESS)) {
            return code(example);
        }
        if (profile.has(Trait.NOT_A_SERIAL_DATE) || !DATE_NAME.matcher(name).matches()) {
            return SqlType.INTEGER;
        }
        if (hints.dates() != Hints.Dates.SERIAL) {
            throw Ambiguity.of("Column " + name + " may hold a spreadsheet's serial dates, such as " + example
                    + ". Use --dates serial if so, or else " + typeFlag("number") + ".");
        }
        boolean timed = Stream.of(Decimal.values())
                .anyMatch(mark -> profile.digits(mark).scale() > 0);
        return timed ? SqlType.TIMESTAMP_NTZ : SqlType.DATE;
    }

    private SqlType code(Cell example) {
        return text(example + " looks like a code, which a number would change", typeFlag("number"));
    }

    private SqlType dateType() {
        if (profile.has(Trait.ZONED) && profile.has(Trait.UNZONED)) {
            throw Ambiguity.of("Column " + name + ": " + profile.first(Trait.ZONED) + " has a time zone and "
                    + profile.first(Trait.UNZONED) + " has none. Use " + typeFlag("timestamp_tz")
                    + " to read it in the session's zone, or " + typeFlag("timestamp") + " to drop the zones.");
        }
        if (profile.has(Trait.ZONED)) {
            return SqlType.TIMESTAMP_TZ;
        }
        return profile.has(Trait.TIMED) ? SqlType.TIMESTAMP_NTZ : SqlType.DATE;
    }

    private SqlType unlessTooFine(SqlType type) {
        return profile.has(Trait.FINER_THAN_NANOS) && !hints.round()
                ? text(profile.first(Trait.FINER_THAN_NANOS) + " is finer than a nanosecond", "--round")
                : type;
    }

    /** The type for the column's numbers, once their decimal mark is known. */
    SqlType numberType(Decimal decimal) {
        Digits digits = profile.digits(decimal);
        SqlType type = profile.has(Trait.NOT_FINITE) ? SqlType.FLOAT : digits.type();
        Cell changed = digits.beyondFloat();
        return type.is(SqlType.Kind.FLOAT)
                        && changed != null
                        && !hints.round()
                        && given().findAny().isEmpty()
                ? text("no NUMBER holds all its values, and a FLOAT would change " + changed, "--round")
                : type;
    }

    private SqlType text(String reason, String flags) {
        listener.note("Column " + name + " is text, because " + reason + " (" + flags + " gives a typed column).");
        return SqlType.TEXT;
    }

    private String typeFlag(String type) {
        return "--type " + name + "=" + type;
    }

    /** Quoted for a shell. */
    private static String flags(String flag, List<String> values) {
        return values.stream()
                .map(value -> flag + " '" + value.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }
}
