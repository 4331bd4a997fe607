package dev.firn.planner.change;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/** A stored column that an output column always equals, so that a range of the output is a range of that scan. */
public record Origin(Plan.Scan scan, Column column) {
    /** Several only where a join equates them, and then the column is never NULL. */
    public static List<Origin> of(Plan plan, Column column) {
        if (plan instanceof Plan.Scan scan) {
            return List.of(new Origin(scan, column));
        }
        if (plan instanceof Plan.Project project) {
            return Plans.definitions(project).get(column) instanceof Column copied
                    ? of(project.input(), copied)
                    : List.of();
        }
        if (plan instanceof Plan.Join join && join.kind() == Plan.Join.Kind.INNER) {
            return join.left().columns().contains(column)
                    ? across(join, join.left(), join.right(), column)
                    : across(join, join.right(), join.left(), column);
        }
        boolean passes = plan instanceof Plan.Filter
                || (plan instanceof Plan.Sort sort && sort.limit() == null && sort.offset() == 0)
                || (plan instanceof Plan.Aggregate aggregate && aggregate.keys().contains(column));
        return passes ? of(plan.inputs().get(0), column) : List.of();
    }

    private static List<Origin> across(Plan.Join join, Plan own, Plan other, Column column) {
        List<Origin> origins = new ArrayList<>(of(own, column));
        for (Equality equality :
                Equality.between(Logic.conjuncts(join.condition()), List.of(column), other.columns())) {
            if (!origins.isEmpty()
                    && !equality.nullsMatch()
                    && equality.known().equals(column)
                    && equality.target() instanceof Column partner
                    && partner.type().equals(column.type())) {
                origins.addAll(Lists.minus(of(other, partner), origins));
            }
        }
        return origins;
    }
}
