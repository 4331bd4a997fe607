package dev.firn.runtime.frontend.cli.load.sniff;

import dev.firn.runtime.frontend.cli.load.sniff.Hints.Decimal;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What all the values of one column look like. */
final class ColumnProfile {
    /** How many different values or units are few enough to list in a message. */
    static final int FEW = 3;

    /** Something about a value that bears on its column's type. */
    enum Trait {
        NESTED,
        /** A JSON string that spells a number or a boolean. */
        QUOTED,
        CODE,
        /** Such as 12E3, which is a number among measurements and a code among whole numbers. */
        BARE_EXPONENT,
        /** A fraction, or an exponent with a sign. */
        MEASURED,
        COMMA,
        NOT_FINITE,
        NOT_AN_ADDRESS,
        NOT_A_SERIAL_DATE,
        /** Text that is not a number with one of a few units. */
        WORDS,
        TIMED,
        ZONED,
        UNZONED,
        SHORT_YEAR,
        FINER_THAN_NANOS
    }

    private static final class Members {
        long count;
        final Map<String, Cell> examples = new LinkedHashMap<>();
    }

    final Vote decimalPoint = new Vote();
    final Vote dayFirst = new Vote();

    private final Hints hints;
    private final Map<ValueKind, Members> kinds = new EnumMap<>(ValueKind.class);
    private final Map<Trait, Cell> traits = new EnumMap<>(Trait.class);
    private final Set<String> units = new LinkedHashSet<>();
    private final Digits withPoint = new Digits();
    private final Digits withComma = new Digits();

    ColumnProfile(Hints hints) {
        this.hints = hints;
    }

    void add(Cell cell) {
        if (cell.origin() == Cell.Origin.NESTED) {
            mark(Trait.NESTED, cell, true);
            return;
        }
        String text = cell.text().strip();
        String bare = NumberSpelling.withoutUnits(text, hints.units());
        ValueKind kind = ValueKind.of(bare);
        switch (kind) {
            case NUMBER -> addNumber(cell, bare);
            case DATE -> addDate(cell, DateSpelling.read(text));
            case TIME -> mark(Trait.FINER_THAN_NANOS, cell, DateSpelling.finerThanNanos(text));
            case TEXT -> addText(cell, text);
            case BOOLEAN, MISSING -> {}
        }
        boolean quoted = cell.origin() == Cell.Origin.STRING && (kind == ValueKind.NUMBER || kind == ValueKind.BOOLEAN);
        mark(Trait.QUOTED, cell, quoted);
        Members members = kinds.computeIfAbsent(quoted ? ValueKind.TEXT : kind, unseen -> new Members());
        members.count++;
        if (members.examples.size() <= FEW) {
            members.examples.putIfAbsent(cell.text(), cell);
        }
    }

    private void addNumber(Cell cell, String text) {
        String point = NumberSpelling.read(text, Decimal.POINT);
        String comma = cell.origin() == Cell.Origin.LITERAL ? point : NumberSpelling.read(text, Decimal.COMMA);
        decimalPoint.cast(cell, point, comma);
        withPoint.add(cell, point);
        withComma.add(cell, comma);
        mark(Trait.COMMA, cell, text.indexOf(',') >= 0);
        mark(Trait.NOT_FINITE, cell, point == null && comma == null);
        if (cell.origin() == Cell.Origin.FIELD) {
            mark(Trait.CODE, cell, NumberSpelling.isCode(text));
            mark(Trait.BARE_EXPONENT, cell, NumberSpelling.hasBareExponent(text));
            mark(Trait.MEASURED, cell, !has(Trait.MEASURED) && NumberSpelling.isMeasured(text));
        }
        mark(Trait.NOT_AN_ADDRESS, cell, !has(Trait.NOT_AN_ADDRESS) && !NumberSpelling.isAddress(text));
        if (!has(Trait.NOT_A_SERIAL_DATE)) {
            double days = Double.parseDouble(point != null ? point : Objects.requireNonNullElse(comma, "0"));
            mark(Trait.NOT_A_SERIAL_DATE, cell, days < 20_000 || days >= 70_000);
        }
    }

    private void addDate(Cell cell, @Nullable DateSpelling date) {
        if (date == null) {
            return;
        }
        dayFirst.cast(cell, date.dayFirst(), date.monthFirst());
        mark(Trait.TIMED, cell, date.time() != null);
        mark(date.offset() == null ? Trait.UNZONED : Trait.ZONED, cell, true);
        mark(Trait.SHORT_YEAR, cell, date.shortYear());
        mark(Trait.FINER_THAN_NANOS, cell, DateSpelling.finerThanNanos(cell.text()));
    }

    private void addText(Cell cell, String text) {
        if (!has(Trait.WORDS)) {
            String unit = NumberSpelling.unit(text);
            if (unit != null) {
                units.add(unit);
            }
            mark(Trait.WORDS, cell, unit == null || units.size() > FEW);
        }
    }

    private void mark(Trait trait, Cell cell, boolean shown) {
        if (shown) {
            traits.putIfAbsent(trait, cell);
        }
    }

    boolean has(Trait trait) {
        return traits.containsKey(trait);
    }

    /** The first value with a trait that the column has. */
    Cell first(Trait trait) {
        return Objects.requireNonNull(traits.get(trait));
    }

    boolean empty() {
        return kinds.isEmpty() && !has(Trait.NESTED);
    }

    long count(ValueKind kind) {
        Members members = kinds.get(kind);
        return members == null ? 0 : members.count;
    }

    /** The first distinct values of a kind: more than {@link #FEW} if there are more. */
    List<Cell> examples(ValueKind kind) {
        Members members = kinds.get(kind);
        return members == null ? List.of() : List.copyOf(members.examples.values());
    }

    /** The units of the column's text, if all of it is numbers with units. */
    List<String> units() {
        return has(Trait.WORDS) ? List.of() : List.copyOf(units);
    }

    Digits digits(Decimal decimal) {
        return decimal == Decimal.POINT ? withPoint : withComma;
    }
}
