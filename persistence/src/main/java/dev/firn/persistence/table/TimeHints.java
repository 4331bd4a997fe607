package dev.firn.persistence.table;

import dev.firn.persistence.batch.StoredTimes;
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

/** Pruning by times, whose {@link StoredTimes stored form} leaves their nanoseconds to another column. */
final class TimeHints {
    private TimeHints() {}

    /** The greatest time that a stored one can stand for. */
    static Object ceiling(Object micros) {
        return ((Temporal) micros).plus(Nanos.PER_MICRO - 1, ChronoUnit.NANOS);
    }

    /**
     * Conditions on stored microseconds that follow from a scan's condition. DuckDB skips row groups by them, which it cannot do
     * by a condition on the joined value.
     */
    static List<String> of(String relation, Fragment file, Plan.Scan scan, Expr condition) {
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
