package dev.firn.persistence.table;

import dev.firn.persistence.manifest.Fragment;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.RangeHint;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Nanos;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import dev.firn.planner.type.Width;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * How files and batches hold a time. Its own column has the microseconds. If a write may have met finer
 * times, a second column has the last three digits, and NULL where those are 0. So data without them is stored, pruned and
 * read as if they did not exist, and a file's description tells whether a scan needs a width with nanoseconds.
 */
final class StoredTimes {

    /** The second column's field id is the first one's plus this. */
    private static final int NANOS_FIELDS = 1_000_000_000;

    private StoredTimes() {}

    static int nanosField(int field) {
        return NANOS_FIELDS + field;
    }

    static boolean isNanosField(int field) {
        return field > NANOS_FIELDS;
    }

    /** Whether some value of a field has digits beyond microseconds. */
    static boolean hasNanos(Fragment rows, int field) {
        return field > 0 && !rows.isAllNull(nanosField(field));
    }

    /** Select items that store a time under its field's name, and its nanoseconds if the width has them. */
    static String split(int field, SqlType type, Width width) {
        String name = Sql.field(field);
        if (!type.holdsTimeOfDay() || !width.hasNanos()) {
            return name;
        }
        return Nanos.micros("q." + name, type, width) + " AS " + name + ", NULLIF("
                + Nanos.nanos("q." + name, type, width) + ", 0) AS " + Sql.field(nanosField(field));
    }

    /** A query of {@link #split} items over another. */
    static String select(List<String> items, String query, Width width) {
        return width.hasNanos() ? "SELECT " + String.join(", ", items) + " FROM (" + query + ") AS q" : query;
    }

    /** SQL that reads a stored time in the representation of a width. */
    static String joined(String relation, int field, SqlType type, Width width, boolean hasNanos) {
        if (hasNanos && !width.hasNanos()) {
            throw new Nanos.Needed();
        }
        String micros = "CAST(" + relation + "." + Sql.field(field) + " AS "
                + width.withoutNanos().physical(type) + ")";
        String nanos = hasNanos ? "COALESCE(" + relation + "." + Sql.field(nanosField(field)) + ", 0)" : "0";
        return Nanos.join(micros, nanos, type, width);
    }

    /** The greatest time that a stored one can stand for. */
    static Object ceiling(Object micros) {
        return ((Temporal) micros).plus(Nanos.PER_MICRO - 1, ChronoUnit.NANOS);
    }

    /**
     * Conditions on stored microseconds that follow from a scan's condition. DuckDB skips row groups by them, which it cannot do
     * by a condition on the joined value.
     */
    static List<String> hints(String relation, Fragment file, Plan.Scan scan, Expr condition) {
        List<String> hints = new ArrayList<>();
        for (Expr term : Logic.conjuncts(condition)) {
            if (!(term instanceof Expr.Call call) || call.args().size() < 2) {
                continue;
            }
            boolean mirrored =
                    call.args().get(0) instanceof Expr.Literal && call.args().size() == 2;
            Expr subject = call.args().get(mirrored ? 1 : 0);
            int place = scan.columns().indexOf(subject);
            if (place < 0
                    || !subject.type().holdsTimeOfDay()
                    || !ValueOrder.covers(subject.type())
                    || !file.stores(scan.fields().get(place))) {
                continue;
            }
            List<Object> values = constants(
                    mirrored
                            ? call.args().subList(0, 1)
                            : call.args().subList(1, call.args().size()),
                    subject.type());
            Logic test = call.operation() instanceof Logic logic
                    ? (mirrored ? logic.mirrored() : logic)
                    : call.operation() instanceof RangeHint ? Logic.IN : null;
            if (values.isEmpty() || test == null) {
                continue;
            }
            String stored = relation + "." + Sql.field(scan.fields().get(place));
            boolean among = test == Logic.EQUAL || test == Logic.IN;
            if (among || test == Logic.GREATER || test == Logic.GREATER_OR_EQUAL) {
                hints.add(stored + " >= " + floor(Collections.min(values, ValueOrder::compare), subject.type()));
            }
            if (among || test == Logic.LESS || test == Logic.LESS_OR_EQUAL) {
                hints.add(stored + " <= " + floor(Collections.max(values, ValueOrder::compare), subject.type()));
            }
        }
        return hints;
    }

    /** None, unless all are constants of the type's kind. */
    private static List<Object> constants(List<Expr> operands, SqlType type) {
        List<Object> values = new ArrayList<>();
        for (Expr operand : operands) {
            if (!(operand instanceof Expr.Literal literal)
                    || literal.value() == null
                    || !literal.type().is(type.kind())) {
                return List.of();
            }
            values.add(literal.value());
        }
        return values;
    }

    private static String floor(Object time, SqlType type) {
        Object micros = ((Temporal) time).minus(Nanos.of(time), ChronoUnit.NANOS);
        return Sql.literal(new Expr.Literal(micros, type), Width.NARROW);
    }
}
