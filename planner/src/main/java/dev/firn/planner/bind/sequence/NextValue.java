package dev.firn.planner.bind.sequence;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Operation;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One place in a statement that takes a value from a sequence for each row. {@link Sequences} replaces it.
 *
 * @param site tells apart two places that read one sequence
 */
public record NextValue(String sequence, long site) implements Operation {
    public static final String NAME = "NEXTVAL";
    private static final AtomicLong NEXT_SITE = new AtomicLong();

    public static Expr of(String sequence) {
        return new Expr.Call(new NextValue(sequence, NEXT_SITE.incrementAndGet()), List.of(), SqlType.INTEGER);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean isVolatile() {
        return true;
    }

    @Override
    public String sql(Expr.Call call, List<String> args, Width width) {
        throw new SqlException(
                ErrorCode.UNSUPPORTED,
                "NEXTVAL can stand only in a select list or in the values of INSERT, UPDATE and MERGE, and not in a"
                        + " dynamic table.");
    }
}
