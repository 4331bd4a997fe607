package dev.firn.runtime.statement.script;

import dev.firn.planner.function.Literals;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Operator;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.util.Optional;

/** Evaluates the integer sums and comparisons that drive most loops in Java, which saves a call to the executor. */
final class IntegerArithmetic {
    private IntegerArithmetic() {}

    /** Nothing if the expression is of any other form, meets a NULL or overflows: the executor then decides. */
    static Optional<Expr> value(Expression expression, BlockScope scope) {
        if (expression instanceof Expression.Numeral numeral) {
            return whole(Literals.number(numeral.digits()));
        } else if (expression instanceof Expression.Reference reference) {
            return scope.value(reference.name()).flatMap(IntegerArithmetic::whole);
        } else if (expression instanceof Expression.Local local) {
            return scope.value(local.name()).flatMap(IntegerArithmetic::whole);
        } else if (expression instanceof Expression.Operation operation
                && operation.operands().size() == 2) {
            return number(operation.operands().get(0), scope)
                    .flatMap(left -> number(operation.operands().get(1), scope)
                            .flatMap(right -> apply(operation.operator(), left, right)));
        }
        return Optional.empty();
    }

    private static Optional<BigDecimal> number(Expression expression, BlockScope scope) {
        return value(expression, scope).flatMap(Literals::numberOf);
    }

    private static Optional<Expr> apply(Operator operator, BigDecimal left, BigDecimal right) {
        int order = left.compareTo(right);
        return switch (operator) {
            case ADD -> sum(left.add(right));
            case SUBTRACT -> sum(left.subtract(right));
            case EQUAL -> truth(order == 0);
            case NOT_EQUAL -> truth(order != 0);
            case LESS -> truth(order < 0);
            case LESS_OR_EQUAL -> truth(order <= 0);
            case GREATER -> truth(order > 0);
            case GREATER_OR_EQUAL -> truth(order >= 0);
            default -> Optional.empty();
        };
    }

    private static Optional<Expr> whole(Expr.Literal value) {
        return value.value() instanceof BigDecimal && value.type().scale() == 0 ? Optional.of(value) : Optional.empty();
    }

    private static Optional<Expr> sum(BigDecimal value) {
        return value.precision() <= SqlType.MAX_DIGITS
                ? Optional.of(new Expr.Literal(value, SqlType.INTEGER))
                : Optional.empty();
    }

    private static Optional<Expr> truth(boolean value) {
        return Optional.of(value ? Expr.TRUE : Expr.FALSE);
    }
}
