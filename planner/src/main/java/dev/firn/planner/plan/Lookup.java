package dev.firn.planner.plan;

import dev.firn.planner.type.ValueOrder;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A condition that holds only where a column equals one of some constants.
 *
 * @param values not NULL, of the column's kind, which {@link ValueOrder#covers}
 */
public record Lookup(Column column, List<Object> values) {
    /** From {@code c = 1}, {@code c IN (1, 2)} and their disjunctions. */
    public static Optional<Lookup> of(Expr term) {
        if (!(term instanceof Expr.Call call)) {
            return Optional.empty();
        }
        List<Expr> args = call.args();
        if (call.operation() == Logic.EQUAL) {
            return ofList(args.get(0), args.subList(1, 2)).or(() -> ofList(args.get(1), args.subList(0, 1)));
        } else if (call.operation() == Logic.IN) {
            return ofList(args.get(0), args.subList(1, args.size()));
        } else if (call.operation() != Logic.OR) {
            return Optional.empty();
        }
        List<Lookup> cases = args.stream().flatMap(arg -> of(arg).stream()).toList();
        return cases.size() == args.size() && cases.stream().allMatch(each -> each.column.equals(cases.get(0).column))
                ? Optional.of(new Lookup(cases.get(0).column, Lists.flatMap(cases, Lookup::values)))
                : Optional.empty();
    }

    /** From a hint that lists single values. */
    public static Optional<Lookup> ofHint(Expr term) {
        return term instanceof Expr.Call call
                        && call.operation() instanceof RangeHint hint
                        && hint.isPoints()
                        && call.args().get(0) instanceof Column column
                ? Optional.of(new Lookup(column, List.copyOf(hint.ranges().keySet())))
                : Optional.empty();
    }

    /** Whether no value has more decimals than the column. */
    public boolean fitsColumn() {
        return values.stream()
                .allMatch(value -> !(value instanceof BigDecimal number)
                        || number.scale() <= column.type().scale());
    }

    private static Optional<Lookup> ofList(Expr subject, List<Expr> constants) {
        if (!(subject instanceof Column column) || !ValueOrder.covers(column.type())) {
            return Optional.empty();
        }
        List<Object> values = new ArrayList<>();
        for (Expr constant : constants) {
            if (!(constant instanceof Expr.Literal literal)
                    || literal.type().kind() != column.type().kind()) {
                return Optional.empty();
            }
            Optional.ofNullable(literal.value()).ifPresent(values::add);
        }
        return Optional.of(new Lookup(column, values));
    }
}
