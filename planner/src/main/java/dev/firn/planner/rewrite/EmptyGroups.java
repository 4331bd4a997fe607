package dev.firn.planner.rewrite;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/**
 * Avoids the COUNT bug of decorrelation: an aggregate without GROUP BY gives a row for an outer value that matches
 * nothing, but once it is grouped by that value it gives none.
 */
final class EmptyGroups {
    private EmptyGroups() {}

    /** The outer rows, each with the calls' results for its group, or with what they give for no rows. */
    static Plan join(Plan outer, Plan.Aggregate grouped, Expr condition) {
        Assignment present = Assignment.fresh("present", Expr.TRUE);
        List<Assignment> calls =
                Lists.map(grouped.calls(), call -> new Assignment(call.column().copy(), call.value()));
        Plan groups = Plans.extend(new Plan.Aggregate(grouped.input(), grouped.keys(), calls), List.of(present));
        Plan joined = new Plan.Join(Plan.Join.Kind.LEFT, outer, groups, condition);
        List<Assignment> ofNothing = new ArrayList<>();
        List<Assignment> results = new ArrayList<>(Lists.map(outer.columns(), Assignment::keep));
        for (int i = 0; i < calls.size(); i++) {
            Column found = calls.get(i).column();
            Expr.Aggregate call = (Expr.Aggregate) calls.get(i).value();
            Expr value = found;
            if (call.function() == BasicAggregation.COUNT) {
                value = Logic.COALESCE.of(found, new Expr.Literal(BigDecimal.ZERO, found.type()));
            } else if (!(call.function() instanceof BasicAggregation)) {
                Assignment empty = Assignment.fresh(found.name(), call);
                ofNothing.add(empty);
                value = Logic.CASE.of(present.column(), found, empty.column());
            }
            results.add(new Assignment(grouped.calls().get(i).column(), value));
        }
        if (!ofNothing.isEmpty()) {
            Plan noRows = new Plan.Values(Exprs.columns(Lists.map(ofNothing, Assignment::value)), List.of());
            joined = new Plan.Join(
                    Plan.Join.Kind.INNER, joined, new Plan.Aggregate(noRows, List.of(), ofNothing), Expr.TRUE);
        }
        return new Plan.Project(joined, results);
    }
}
