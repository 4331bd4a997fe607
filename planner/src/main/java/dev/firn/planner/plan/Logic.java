package dev.firn.planner.plan;

import dev.firn.planner.type.SqlType;
import dev.firn.planner.type.Width;
import java.util.List;
import java.util.Optional;

/**
 * The operations that rewrites look into and build. They convert nothing: operands are already of one kind, and
 * compare as the executor holds them.
 */
public enum Logic implements Operation {
    AND("AND"),
    OR("OR"),
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    /** Equality under which NULL equals NULL. */
    SAME("IS NOT DISTINCT FROM"),
    NOT("NOT"),
    IS_NULL("IS NULL"),
    /** The first argument among the others. */
    IN("IN"),
    /** Pairs of a condition and a result, then the result when none holds. */
    CASE("CASE"),
    COALESCE("COALESCE");

    private final String symbol;

    Logic(String symbol) {
        this.symbol = symbol;
    }

    public String symbol() {
        return symbol;
    }

    /** Whether it compares two values, and is NULL when either is. */
    public boolean isComparison() {
        return switch (this) {
            case EQUAL, NOT_EQUAL, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> true;
            default -> false;
        };
    }

    /** The comparison that means the same with its operands swapped. */
    public Logic mirrored() {
        return switch (this) {
            case LESS -> GREATER;
            case LESS_OR_EQUAL -> GREATER_OR_EQUAL;
            case GREATER -> LESS;
            case GREATER_OR_EQUAL -> LESS_OR_EQUAL;
            default -> this;
        };
    }

    @Override
    public String sql(Expr.Call call, List<String> args, Width width) {
        return switch (this) {
            case NOT -> "(NOT " + args.get(0) + ")";
            case IS_NULL -> "(" + args.get(0) + " IS NULL)";
            case IN -> "(" + args.get(0) + " IN (" + String.join(", ", args.subList(1, args.size())) + "))";
            case COALESCE -> "COALESCE(" + String.join(", ", args) + ")";
            case CASE -> caseSql(args);
            default -> "(" + String.join(" " + symbol + " ", args) + ")";
        };
    }

    private static String caseSql(List<String> args) {
        StringBuilder sql = new StringBuilder("(CASE");
        for (int i = 0; i + 1 < args.size(); i += 2) {
            sql.append(" WHEN ").append(args.get(i)).append(" THEN ").append(args.get(i + 1));
        }
        return sql.append(" ELSE ")
                .append(args.get(args.size() - 1))
                .append(" END)")
                .toString();
    }

    public Expr of(Expr... args) {
        return of(List.of(args));
    }

    /** CASE and COALESCE take the type of their last argument, which every result must share. */
    public Expr of(List<? extends Expr> args) {
        SqlType type =
                this == CASE || this == COALESCE ? args.get(args.size() - 1).type() : SqlType.BOOLEAN;
        return new Expr.Call(this, List.copyOf(args), type);
    }

    /** The arguments of the expression, if it is a call of this operation. */
    public Optional<List<Expr>> match(Expr expr) {
        return expr instanceof Expr.Call call && call.operation() == this ? Optional.of(call.args()) : Optional.empty();
    }

    public static Expr all(List<? extends Expr> conditions) {
        List<Expr> terms = Lists.flatMap(conditions, Logic::conjuncts);
        return terms.isEmpty() ? Expr.TRUE : terms.size() == 1 ? terms.get(0) : AND.of(terms);
    }

    public static Expr any(List<? extends Expr> conditions) {
        return conditions.isEmpty() ? Expr.FALSE : conditions.size() == 1 ? conditions.get(0) : OR.of(conditions);
    }

    /** The terms that must all hold for the condition to hold; none for TRUE. */
    public static List<Expr> conjuncts(Expr condition) {
        return AND.match(condition)
                .map(args -> Lists.flatMap(args, Logic::conjuncts))
                .orElse(condition.equals(Expr.TRUE) ? List.of() : List.of(condition));
    }

    public static Expr between(Expr value, Expr least, Expr greatest) {
        return AND.of(GREATER_OR_EQUAL.of(value, least), LESS_OR_EQUAL.of(value, greatest));
    }

    public static Expr notNull(Expr value) {
        return NOT.of(IS_NULL.of(value));
    }
}
