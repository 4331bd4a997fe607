package dev.firn.planner.bind;

import dev.firn.planner.error.Position;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.Field;
import java.util.List;
import java.util.Map;

/**
 * A query's plan, whose columns carry the names that a reader sees.
 *
 * @param calls where each function, by upper-case name, is first called, or the view or function that calls it is
 *     used; also RECURSIVE, and AT for time travel
 */
public record BoundQuery(Plan plan, Map<String, Position> calls) {
    /** The plan's columns as those of a new table or view, with ids from 1. */
    public List<Field> fields() {
        return Column.fields(plan.columns());
    }
}
