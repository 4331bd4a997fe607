package dev.firn.planner.function.library;

import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Aggregation.Ordering;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Width;
import java.util.List;

/**
 * One of DuckDB's statistics of one or two floats. DuckDB gives NaN both for a NaN among the values and where there is no
 * answer, as for the slope of a single point, and its third and fourth moments fail on one. Here a value that is not finite
 * gives NaN, and no answer gives NULL.
 */
record FloatStatistic(String name, String function) implements Aggregation {
    @Override
    public Ordering ordering() {
        return Ordering.SEQUENTIAL;
    }

    @Override
    public String sql(Expr.Aggregate call, Parts parts, Width width) {
        List<String> args = parts.args();
        Parts unordered = new Parts(args, "", "", parts.over());
        if (function.equals("regr_avgx") || function.equals("regr_avgy")) {
            // The mean of an infinity is that infinity, as for AVG.
            return parts.call("avg", counted(args, read(args).get(0)));
        }
        String finite = args.size() == 1
                ? "CASE WHEN isfinite(" + args.get(0) + ") THEN " + args.get(0) + " END"
                : String.join(", ", args);
        String odd = Lists.join(" OR ", read(args), value -> "NOT isfinite(" + value + ")");
        return "(CASE WHEN " + unordered.call("bool_or", counted(args, odd)) + " THEN CAST('NaN' AS DOUBLE) ELSE "
                + "invoke(lambda found: NULLIF(found, CAST('NaN' AS DOUBLE)), " + parts.call(function, finite)
                + ") END)";
    }

    /** The arguments whose values bear on the result. The other only says which rows count. */
    private List<String> read(List<String> args) {
        return switch (function) {
            case "regr_avgy", "regr_syy" -> args.subList(0, 1);
            case "regr_avgx", "regr_sxx" -> args.subList(1, 2);
            default -> args;
        };
    }

    private static String counted(List<String> args, String value) {
        return "CASE WHEN " + String.join(" IS NOT NULL AND ", args) + " IS NOT NULL THEN " + value + " END";
    }
}
