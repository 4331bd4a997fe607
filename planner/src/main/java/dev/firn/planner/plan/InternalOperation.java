package dev.firn.planner.plan;

import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import dev.firn.planner.vector.JavaForm;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An operation of the engine's own, such as adding two weights.
 *
 * @param pattern DuckDB SQL with {@code %1$s} and so on for the arguments; the result is cast to the call's type
 */
public record InternalOperation(
        String name, String pattern, @Nullable JavaForm javaForm) implements Operation {
    public InternalOperation(String name, String pattern) {
        this(name, pattern, null);
    }

    @Override
    public String sql(Expr.Call call, List<String> args, Width width) {
        return "CAST(" + String.format(Locale.ROOT, pattern, args.toArray()) + " AS " + width.physical(call.type())
                + ")";
    }

    public Expr of(SqlType type, Expr... args) {
        return new Expr.Call(this, List.of(args), type);
    }
}
