package dev.firn.runtime.frontend.cli.load.sniff;

import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.frontend.cli.load.sniff.ColumnProfile.Trait;
import dev.firn.runtime.frontend.cli.load.sniff.Hints.Dates;
import dev.firn.runtime.frontend.cli.load.sniff.Hints.Decimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Decides, once every value has been seen, where each column of a sheet goes and how its values are read. */
record ColumnMapping(Sheet sheet, List<ColumnProfile> profiles, Hints hints, SniffProgress listener) {

    /** By place in the sheet. The table has no columns if it is yet to be made. */
    Map<Integer, ColumnReading> decide(List<Field> table) {
        Map<Integer, Field> fields = table.isEmpty() ? inferred() : sheet.positional() ? byPlace(table) : byName(table);
        Vote decimals = new Vote();
        Vote orders = new Vote();
        fields.forEach((place, field) -> {
            if (holdsNumbers(field)) {
                decimals.addAll(profiles.get(place).decimalPoint);
            } else if (holdsDates(field)) {
                orders.addAll(profiles.get(place).dayFirst);
            }
        });
        Map<Integer, ColumnReading> readings = new LinkedHashMap<>();
        fields.forEach((place, field) -> {
            ColumnProfile profile = profiles.get(place);
            Decimal decimal = decimal(field, profile, decimals);
            Field sized = table.isEmpty() && field.type().equals(SqlType.INTEGER)
                    ? Field.of(
                            field.id(),
                            field.name(),
                            newColumn(field.name(), place).numberType(decimal))
                    : field;
            readings.put(place, new ColumnReading(sized, decimal, dates(field, profile, orders), hints, listener));
        });
        return readings;
    }

    private static boolean holdsNumbers(Field field) {
        return field.type().is(SqlType.Kind.NUMBER) || field.type().is(SqlType.Kind.FLOAT);
    }

    private static boolean holdsDates(Field field) {
        return field.type().is(SqlType.Kind.DATE) || field.type().holdsTimestamp();
    }

    private Decimal decimal(Field field, ColumnProfile profile, Vote file) {
        if (hints.decimal() != null) {
            return hints.decimal();
        }
        if (!holdsNumbers(field) && !(holdsDates(field) && hints.dates() == Dates.SERIAL)) {
            return Decimal.POINT;
        }
        Vote own = profile.decimalPoint;
        Vote all = new Vote();
        all.addAll(own);
        all.addAll(file);
        boolean presumed = sheet.pointIsDecimal() && !profile.has(Trait.COMMA);
        boolean point =
                own.first(field.name(), all, presumed, "the decimal mark", "--decimal point or --decimal comma");
        if (!(point && presumed)) {
            noteBorrowed(field, own, "a decimal " + (point ? "point" : "comma"), "--decimal");
        }
        return point ? Decimal.POINT : Decimal.COMMA;
    }

    private Dates dates(Field field, ColumnProfile profile, Vote file) {
        if (hints.dates() != null && hints.dates() != Dates.SERIAL) {
            return hints.dates();
        }
        if (!holdsDates(field)) {
            return Dates.DMY;
        }
        String flags = "--dates dmy or --dates mdy";
        if (profile.has(Trait.SHORT_YEAR)) {
            throw Ambiguity.of(
                    "Column " + field.name() + ": " + profile.first(Trait.SHORT_YEAR) + " has a two-digit year. Use "
                            + flags + " to read such years as 1970 to 2069, or --type " + field.name() + "=text.");
        }
        boolean dayFirst =
                profile.dayFirst.first(field.name(), file, false, "whether the day or the month comes first", flags);
        noteBorrowed(field, profile.dayFirst, "the " + (dayFirst ? "day" : "month") + " first", "--dates");
        return dayFirst ? Objects.requireNonNullElse(hints.dates(), Dates.DMY) : Dates.MDY;
    }

    private void noteBorrowed(Field field, Vote own, String reading, String flag) {
        own.unsettled()
                .ifPresent(cell -> listener.note("Column " + field.name() + ": " + cell + " is read with " + reading
                        + ", as another column is (" + flag + " changes that)."));
    }

    private NewColumn newColumn(String name, int place) {
        return new NewColumn(name, profiles.get(place), hints, listener);
    }

    /** A separator at the end of every line makes a column with neither name nor values. */
    private List<Integer> places() {
        return IntStream.range(0, profiles.size())
                .filter(place -> !profiles.get(place).empty()
                        || !sheet.names().get(place).isEmpty()
                        || sheet.positional())
                .boxed()
                .toList();
    }

    private Map<Integer, Field> inferred() {
        List<String> names = ColumnNames.distinct(sheet.names());
        for (String typed : hints.types().keySet()) {
            if (names.stream().noneMatch(name -> ColumnNames.alike(name, typed))) {
                throw Ambiguity.of(
                        "--type names '" + typed + "', but the columns are " + String.join(", ", names) + ".");
            }
        }
        Map<Integer, Field> fields = new LinkedHashMap<>();
        for (int place : places()) {
            String name = names.get(place);
            fields.put(
                    place,
                    Field.of(fields.size() + 1, name, newColumn(name, place).type()));
        }
        if (fields.isEmpty()) {
            throw Ambiguity.of("The file is empty, so it gives no columns for a new table.");
        }
        return fields;
    }

    private Map<Integer, Field> byPlace(List<Field> table) {
        if (table.size() != profiles.size()) {
            throw Ambiguity.of("The file has " + profiles.size() + " columns and the table has " + table.size()
                    + ". Give the file a header, so that columns are matched by name.");
        }
        Map<Integer, Field> fields = new LinkedHashMap<>();
        table.forEach(field -> fields.put(fields.size(), field));
        return fields;
    }

    private Map<Integer, Field> byName(List<Field> table) {
        List<String> names = ColumnNames.distinct(sheet.names());
        List<Field> unfilled = new ArrayList<>(table);
        List<String> unknown = new ArrayList<>();
        Map<Integer, Field> fields = new LinkedHashMap<>();
        for (int place : places()) {
            String heading = sheet.names().get(place);
            ColumnNames.find(heading, names.get(place), unfilled)
                    .ifPresentOrElse(
                            field -> {
                                unfilled.remove(field);
                                fields.put(place, field);
                            },
                            () -> unknown.add(heading.isEmpty() ? "column " + (place + 1) : "'" + heading + "'"));
        }
        String extra = String.join(", ", unknown);
        String missing = String.join(", ", Lists.map(unfilled, Field::name));
        if (places().isEmpty()) {
            throw Ambiguity.of("The file is empty.");
        }
        if (!unknown.isEmpty() && !unfilled.isEmpty()) {
            throw Ambiguity.of(
                    "The file has " + extra + " where the table has " + missing + ". Rename the headings, or match"
                            + " the columns by place with --no-header (and --skip-line 1 if there is a header).");
        }
        if (!unknown.isEmpty()) {
            listener.note("Left out, because the table has no such column: " + extra + ".");
        }
        if (!unfilled.isEmpty()) {
            listener.note("Not in the file, and so NULL or the default: " + missing + ".");
        }
        return fields;
    }
}
