package dev.firn.planner.function.library;

import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Argument;
import dev.firn.planner.function.Builtin;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.function.Invocation;
import dev.firn.planner.function.Literals;
import dev.firn.planner.inline.JavaForms;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Calls of a function on its required arguments, in a few of the types that each takes. */
final class SampleCalls {
    private static final List<Expr> VALUES = List.of(
            Column.fresh("x", SqlType.number(10, 2)),
            Column.fresh("x", SqlType.FLOAT),
            Column.fresh("x", SqlType.TEXT),
            Column.fresh("x", SqlType.DATE),
            Column.fresh("x", SqlType.TIMESTAMP_LTZ),
            Column.fresh("x", SqlType.VARIANT),
            Literals.number(1),
            Literals.text("DAY"));

    private SampleCalls() {}

    /** For each call that binds, whether it needs DuckDB. Those that binding computes are left out. */
    static List<Boolean> needDuckDb(FunctionEntry entry) {
        List<List<Argument>> choices = new ArrayList<>();
        for (Signature.Parameter parameter : entry.signature().parameters()) {
            if (parameter.type() == Signature.Type.LAMBDA) {
                List<SqlType> types = Collections.nCopies(choices.size(), SqlType.VARIANT);
                choices.add(List.of(new Argument.Lambda(types, given -> given.get(0))));
            } else if (!parameter.optional()) {
                choices.add(Lists.map(VALUES, Argument::of));
            }
        }
        List<SortKey> within = entry.traits().contains(FunctionEntry.Trait.WITHIN_GROUP)
                ? List.of(SortKey.ascending(VALUES.get(0)))
                : List.of();
        Invocation.Over over =
                entry.kind() == Builtin.Kind.WINDOW ? new Invocation.Over(List.of(), List.of(), null) : null;
        List<Boolean> found = new ArrayList<>();
        for (List<Argument> arguments : com.google.common.collect.Lists.cartesianProduct(choices)) {
            bind(entry, new Invocation(arguments, false, within, false, over))
                    .filter(call -> !(call instanceof Expr.Literal))
                    .ifPresent(call -> found.add(!JavaForms.missing(call).isEmpty()));
        }
        return found;
    }

    private static Optional<Expr> bind(FunctionEntry entry, Invocation invocation) {
        try {
            return Optional.of(entry.apply(CallContext.of(Settings.DEFAULT), invocation));
        } catch (SqlException e) {
            return Optional.empty();
        }
    }
}
