package dev.firn.runtime.session;

import dev.firn.persistence.arrow.ArrowImport;
import dev.firn.persistence.arrow.Spool;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import java.util.List;
import java.util.Optional;

/**
 * What a statement's parameters stand for.
 *
 * @param values of {@code :1}, {@code :2} and so on: constants, or columns of the rows
 * @param rows those of a batch, for each of which an INSERT adds one row
 */
public record BindValues(List<? extends Expr> values, Optional<Plan> rows) {
    public static final BindValues NONE = of(List.of());

    public static BindValues of(List<? extends Expr> values) {
        return new BindValues(values, Optional.empty());
    }

    /** A parameter for each column of spools that have one schema. */
    public static BindValues of(Context context, List<Spool> spools) {
        long count = spools.stream().mapToLong(Spool::rows).sum();
        Source source = context.supplied().add(count, workspace -> ArrowImport.load(workspace, spools));
        Plan rows = Plan.Scan.of(source, spools.get(0).columns());
        return new BindValues(rows.columns(), Optional.of(rows));
    }

    Optional<Expr> value(int number) {
        return number <= values.size() ? Optional.of(values.get(number - 1)) : Optional.empty();
    }

    /** Refuses more or fewer values than the statement has parameters. */
    public static void checkCount(int parameters, int values) {
        if (parameters != values) {
            throw new SqlException(
                    ErrorCode.BINDING,
                    "The statement has " + parameters + (parameters == 1 ? " bind parameter" : " bind parameters")
                            + ", and was given " + values + (values == 1 ? " value." : " values."));
        }
    }
}
