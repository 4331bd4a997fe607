package dev.firn.planner.rewrite;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Lookup;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.List;
import java.util.Map;

/**
 * Repeats each {@link Lookup} directly above the scan that it is about, through views and joins, since that is where files
 * and row groups are chosen. A lookup cannot fail, so it may be tried on rows that would have been filtered out first.
 */
public final class LookupHints {
    private LookupHints() {}

    public static Plan apply(Plan plan) {
        return push(plan, List.of());
    }

    private static Plan push(Plan plan, List<Expr> above) {
        List<Expr> terms = Lists.filter(above, term -> plan.columns().containsAll(Exprs.columns(term)));
        if (plan instanceof Plan.Scan) {
            return Plans.filter(plan, Logic.all(terms));
        } else if (plan instanceof Plan.Filter filter && filter.input() instanceof Plan.Scan scan) {
            return Plans.filter(scan, Logic.all(Lists.union(Logic.conjuncts(filter.condition()), terms)));
        } else if (plan instanceof Plan.Join join && join.kind() != Plan.Join.Kind.FULL) {
            boolean inner = join.kind() == Plan.Join.Kind.INNER;
            List<Expr> both = inner ? Lists.union(terms, lookups(join.condition())) : terms;
            return new Plan.Join(
                    join.kind(),
                    push(join.left(), both),
                    push(join.right(), inner ? both : List.of()),
                    join.condition());
        }
        return Plans.mapInputs(plan, input -> push(input, below(plan, terms)));
    }

    private static List<Expr> below(Plan plan, List<Expr> terms) {
        if (plan instanceof Plan.Filter filter) {
            return Lists.union(terms, lookups(filter.condition()));
        } else if (plan instanceof Plan.Project project) {
            Map<Column, Expr> definitions = Plans.definitions(project);
            return Lists.filter(
                    Lists.map(terms, term -> Exprs.substitute(term, definitions)),
                    term -> Lookup.of(term).isPresent());
        }
        // Of an aggregation's columns, its input has only the keys.
        return plan instanceof Plan.Aggregate ? terms : List.of();
    }

    private static List<Expr> lookups(Expr condition) {
        return Lists.filter(Logic.conjuncts(condition), term -> Lookup.of(term).isPresent());
    }
}
