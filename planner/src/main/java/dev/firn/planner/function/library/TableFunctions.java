package dev.firn.planner.function.library;

import dev.firn.planner.function.Argument;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Plan;
import java.util.List;

/** The table functions that expand each row of their input: FLATTEN, SPLIT_TO_TABLE and STRTOK_SPLIT_TO_TABLE. */
public final class TableFunctions {
    /**
     * The input joined with the function's rows.
     *
     * @param plan has the input's columns and the function's
     * @param columns the function's own, named as users name them
     */
    public record Expansion(Plan plan, List<Column> columns) {}

    private TableFunctions() {}

    public static boolean exists(String name) {
        return false;
    }

    /** The arguments may read the input, which is {@link Plan.Values#ONE_ROW} when nothing stands to the left. */
    public static Expansion apply(CallContext context, String name, List<Argument> arguments, Plan input) {
        throw Functions.unknown(name);
    }
}
