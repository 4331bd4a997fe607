package dev.firn.planner.rule;

import dev.firn.planner.change.Change;
import dev.firn.planner.change.KeyJoins;
import dev.firn.planner.change.Rule;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Some stored rows of a window, the removed ones among them, together with the rows that its input adds. There may be
 * gaps between them, but none within the {@link Reach} of a changed row.
 *
 * @param position NULL in an added row, as the stored values of the calls are
 * @param remains whether a row is still there after the change
 */
record MergedRows(Plan rows, Column position, Expr changed, Expr remains) {
    static MergedRows of(Plan stored, Column position, Change change, Rule input) {
        Assignment gone = Assignment.fresh("gone", Expr.TRUE);
        Plan marked = change.insertOnly()
                ? stored
                : KeyJoins.join(Plan.Join.Kind.LEFT, stored, change.removed(), input.key(), List.of(gone));
        List<Column> columns = change.insertOnly() ? stored.columns() : Lists.plus(stored.columns(), gone.column());
        Plan added = Plans.padded(Plans.select(change.added(), input.columns()), Lists.minus(columns, input.columns()));
        Plan rows = KeyJoins.union(columns, List.of(marked, added));
        Expr came = Logic.IS_NULL.of(position);
        return change.insertOnly()
                ? new MergedRows(rows, position, came, Expr.TRUE)
                : new MergedRows(
                        rows,
                        position,
                        Logic.OR.of(came, Logic.notNull(gone.column())),
                        Logic.IS_NULL.of(gone.column()));
    }

    /** The call over the rows that remain. */
    Expr after(Expr.Windowed window) {
        return remains.equals(Expr.TRUE)
                ? window
                : new Expr.Windowed(
                        window.call(), Lists.plus(window.partition(), remains), window.order(), window.frame());
    }

    /** The rows with further values, in which window calls may stand anywhere, also inside each other. */
    Plan with(List<Assignment> values) {
        Map<Expr, Assignment> calls = new LinkedHashMap<>();
        UnaryOperator<Expr> lift = node -> node instanceof Expr.Windowed
                ? calls.computeIfAbsent(node, call -> Assignment.fresh("window", call))
                        .column()
                : node;
        List<Assignment> lifted =
                Lists.map(values, value -> new Assignment(value.column(), Exprs.rewrite(value.value(), lift)));
        Plan plan = rows;
        List<Assignment> waiting = List.copyOf(calls.values());
        while (!waiting.isEmpty()) {
            List<Column> missing = Lists.map(waiting, Assignment::column);
            List<Assignment> ready = Lists.filter(waiting, call -> !Exprs.reads(call.value(), missing));
            plan = new Plan.Window(plan, ready);
            waiting = Lists.minus(waiting, ready);
        }
        return Plans.select(
                Plans.extend(plan, lifted), Lists.concat(rows.columns(), Lists.map(values, Assignment::column)));
    }
}
