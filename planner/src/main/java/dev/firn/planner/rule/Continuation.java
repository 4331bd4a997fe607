package dev.firn.planner.rule;

import dev.firn.planner.function.Arithmetic;
import dev.firn.planner.function.Casts;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.Settings;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** How a running value goes on from the one that is stored for an earlier row, the anchor. */
enum Continuation {
    /** Counts, sums and ranks: all are off by as much as the anchor's is. */
    ADDED,
    LEAST,
    GREATEST,
    FIRST,
    FIRST_KNOWN;

    static Optional<Continuation> of(Expr.Aggregate call) {
        if (call.function() instanceof BasicAggregation basic && !call.distinct()) {
            return Optional.of(
                    switch (basic) {
                        case MIN -> LEAST;
                        case MAX -> GREATEST;
                        case COUNT, SUM, ROW_NUMBER, RANK, DENSE_RANK -> ADDED;
                    });
        }
        return call.function().name().equals("FIRST_VALUE")
                ? Optional.of(Reaches.ignoresNulls(call) ? FIRST_KNOWN : FIRST)
                : Optional.empty();
    }

    /**
     * The value over the whole partition.
     *
     * @param partial the value over the rows that were read
     * @param atAnchor gives an expression's value in the anchor, or NULL if all rows were read
     */
    Expr value(Expr partial, Column stored, UnaryOperator<Expr> atAnchor) {
        Expr seed = atAnchor.apply(stored);
        return switch (this) {
            case ADDED -> {
                Expr unread = atAnchor.apply(Logic.COALESCE.of(arithmetic("-", stored, partial), stored));
                yield Logic.COALESCE.of(arithmetic("+", partial, unread), partial, unread);
            }
            case LEAST -> Logic.CASE.of(Logic.LESS.of(seed, partial), seed, Logic.COALESCE.of(partial, seed));
            case GREATEST -> Logic.CASE.of(Logic.GREATER.of(seed, partial), seed, Logic.COALESCE.of(partial, seed));
            case FIRST -> Logic.CASE.of(atAnchor.apply(Expr.TRUE), seed, partial);
            case FIRST_KNOWN -> Logic.COALESCE.of(seed, partial);
        };
    }

    private static Expr arithmetic(String symbol, Expr left, Expr right) {
        return Casts.explicit(Settings.DEFAULT, Arithmetic.apply(symbol, left, right), left.type());
    }
}
