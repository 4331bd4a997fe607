package dev.firn.planner.plan;

import dev.firn.planner.type.Width;
import dev.firn.planner.vector.AggregationForm;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An aggregate or window function. Implementations are values: equal functions print alike. */
public interface Aggregation {
    /** How the order of the input rows bears on the result, which decides where a tie-breaker goes. */
    enum Ordering {
        /** Not at all, or only through peers: COUNT, MIN, RANK. */
        IRRELEVANT,
        /** Through the row's place in the window's order: ROW_NUMBER, LAG, NTILE. */
        POSITIONAL,
        /** Through the order in which values arrive: ARRAY_AGG, ANY_VALUE, FIRST_VALUE, a sum of floats. */
        SEQUENTIAL
    }

    /**
     * The printed parts of a call.
     *
     * @param distinct {@code "DISTINCT "} or nothing
     * @param order {@code " ORDER BY ..."} or nothing; a SEQUENTIAL function must put it inside its parentheses
     * @param over {@code " OVER (...)"} or nothing
     */
    record Parts(List<String> args, String distinct, String order, String over) {
        /** The usual form of a call to a DuckDB aggregate. */
        public String call(String function, String arguments) {
            return function + "(" + distinct + arguments + order + ")" + over;
        }
    }

    String name();

    Ordering ordering();

    /** DuckDB SQL for the call, under the rules of {@link Operation#sql}. */
    String sql(Expr.Aggregate call, Parts parts, Width width);

    /** How the inline executor computes it; none if only DuckDB can. */
    default @Nullable AggregationForm javaForm() {
        return null;
    }
}
