package dev.firn.runtime;

import dev.firn.planner.plan.Expr;
import dev.firn.runtime.embedded.Background;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lends the public exception and parameter types to the work in the background. */
final class Translation implements Background.Translator {
    @Override
    public RuntimeException failure(Throwable cause) {
        return FirnException.of(cause);
    }

    @Override
    public List<Expr.Literal> literals(List<? extends @Nullable Object> values) {
        return ParameterValues.literals(values);
    }
}
