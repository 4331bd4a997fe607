package dev.firn.persistence.table;

import dev.firn.persistence.batch.ColumnRange;
import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.manifest.Slice;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.RangeHint;
import dev.firn.planner.type.ValueOrder;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Decides from a slice's column ranges whether any of its rows can meet a condition. When unsure, it says yes. */
record Pruning(Plan.Scan scan, Slice slice) {

    boolean mayHold(Expr condition) {
        if (condition instanceof Expr.Literal literal) {
            return Boolean.TRUE.equals(literal.value());
        }
        if (!(condition instanceof Expr.Call call)) {
            return true;
        }
        List<Expr> args = call.args();
        if (call.operation() instanceof RangeHint among) {
            return within(
                    args.get(0), (min, max) -> !among.overlapping(min, max).isEmpty());
        }
        return !(call.operation() instanceof Logic logic) || mayHold(logic, args);
    }

    private boolean mayHold(Logic logic, List<Expr> args) {
        return switch (logic) {
            case AND -> args.stream().allMatch(this::mayHold);
            case OR -> args.stream().anyMatch(this::mayHold);
            case IS_NULL -> range(args.get(0)).map(range -> range.nulls() != 0).orElse(true);
            case IN -> args.stream().skip(1).anyMatch(value -> compares(args.get(0), Logic.EQUAL, value));
            default ->
                !logic.isComparison()
                        || (compares(args.get(0), logic, args.get(1))
                                && compares(args.get(1), logic.mirrored(), args.get(0)));
        };
    }

    private boolean compares(Expr column, Logic comparison, Expr other) {
        if (!(other instanceof Expr.Literal literal)
                || literal.type().kind() != column.type().kind()) {
            return true;
        }
        Object value = literal.value();
        return value != null
                && within(column, (min, max) -> switch (comparison) {
                    case EQUAL -> ValueOrder.compare(min, value) <= 0 && ValueOrder.compare(max, value) >= 0;
                    case LESS, LESS_OR_EQUAL -> ValueOrder.compare(min, value) <= 0;
                    case GREATER, GREATER_OR_EQUAL -> ValueOrder.compare(max, value) >= 0;
                    default -> true;
                });
    }

    /** The least value of a column, if the file records it. */
    Optional<Object> least(Column column) {
        return range(column).flatMap(range -> range.bounds(column.type())).map(ColumnRange.Bounds::min);
    }

    private boolean within(Expr column, BiPredicate<Object, Object> test) {
        return range(column)
                .map(range -> range.bounds(column.type())
                        .map(bounds -> test.test(
                                bounds.min(), hasNanos(column) ? TimeHints.ceiling(bounds.max()) : bounds.max()))
                        .orElse(range.nulls() < slice.fragment().rows()))
                .orElse(true);
    }

    private boolean hasNanos(Expr column) {
        return column.type().holdsTimeOfDay() && slice.fragment().hasNanos(field(column));
    }

    /** The field id of a column of the scan, or 0 for any other expression. */
    private int field(Expr expr) {
        int index = expr instanceof Column column ? scan.columns().indexOf(column) : -1;
        return index < 0 ? 0 : scan.fields().get(index);
    }

    private Optional<ColumnRange> range(Expr expr) {
        int field = field(expr);
        if (field == Plan.Scan.ROW_ID && !slice.fragment().stores(field)) {
            return Optional.of(new ColumnRange(StoredType.INT64, slice.first(), slice.last(), 0));
        }
        return field > 0 ? slice.fragment().range(field) : Optional.empty();
    }
}
