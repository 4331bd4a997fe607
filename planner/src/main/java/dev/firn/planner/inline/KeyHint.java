package dev.firn.planner.inline;

import com.google.common.primitives.Ints;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Lookup;
import dev.firn.planner.plan.RangeHint;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.ValueOrder;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.KeyTable;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Only rows whose column has one of some values are wanted. It travels down to a scan, so that a join or a lookup reads
 * little of a large table. It may be dropped on the way.
 *
 * @param values not NULL, and not made until a scan needs them
 */
record KeyHint(Column column, SqlType type, Supplier<List<Object>> values) {
    /** More keys than this seldom spare a scan anything. */
    private static final int MOST_KEYS = 8192;

    /** From the terms of a filter. */
    static List<KeyHint> of(List<Expr> terms) {
        return Lists.mapNonNull(
                terms,
                term -> Lookup.of(term)
                        .filter(lookup -> lookup.values().stream()
                                .allMatch(value -> !(value instanceof BigDecimal number)
                                        || number.scale()
                                                == lookup.column().type().scale()))
                        .map(lookup ->
                                new KeyHint(lookup.column(), lookup.column().type(), lookup::values))
                        .orElse(null));
    }

    /** For one side of a join, from the other side's rows; null if the key cannot prune. */
    static @Nullable KeyHint of(Expr known, LazyRows rows, Expr target, boolean nullsMatch) {
        if (nullsMatch
                || rows.size() > MOST_KEYS
                || !(target instanceof Column column)
                || !ValueOrder.covers(column.type())
                || !known.type().is(column.type().kind())) {
            return null;
        }
        return new KeyHint(column, known.type(), () -> {
            ColumnVector keys = Evaluation.evaluate(known, rows);
            return Lists.mapNonNull(Ints.asList(new KeyTable(List.of(keys), rows.size()).firstRows()), keys::get);
        });
    }

    /** The same below a projection; null if the column is computed there. */
    @Nullable
    KeyHint below(Map<Column, Expr> definitions) {
        return definitions.get(column) instanceof Column copied && copied.type().is(type.kind())
                ? new KeyHint(copied, type, values)
                : null;
    }

    Expr condition() {
        return RangeHint.of(column, values.get(), type);
    }
}
