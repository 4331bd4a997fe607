package dev.firn.planner.inline;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.KeyTable;
import dev.firn.planner.vector.LongVector;
import dev.firn.planner.vector.VectorWriter;
import dev.firn.planner.vector.Vectors;
import java.util.List;
import java.util.function.IntPredicate;

/** The Java forms of {@link Logic}. As in DuckDB, only CASE and COALESCE keep rows away from an argument. */
final class LogicForms {
    private LogicForms() {}

    static ColumnVector evaluate(Logic logic, Expr.Call call, LazyRows rows) {
        List<Expr> args = call.args();
        return switch (logic) {
            case AND -> connect(args, rows, false);
            case OR -> connect(args, rows, true);
            case NOT -> not(Evaluation.truths(args.get(0), rows));
            case IS_NULL -> truths(rows.size(), Evaluation.evaluate(args.get(0), rows)::isNull);
            case IN -> in(args, rows);
            case CASE -> choose(args, call.type(), rows);
            case COALESCE -> coalesce(args, call.type(), rows);
            default -> compare(logic, Vectors.aligned(Evaluation.evaluate(args, rows)));
        };
    }

    static LongVector truths(int size, IntPredicate test) {
        long[] truths = new long[size];
        for (int row = 0; row < size; row++) {
            truths[row] = test.test(row) ? 1 : 0;
        }
        return new LongVector(SqlType.BOOLEAN, truths, null);
    }

    /** Whether a comparison is true of two values in that order. */
    static boolean holds(Logic comparison, int order) {
        return switch (comparison) {
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case LESS_OR_EQUAL -> order <= 0;
            case GREATER -> order > 0;
            case GREATER_OR_EQUAL -> order >= 0;
            default -> order == 0;
        };
    }

    private static ColumnVector compare(Logic logic, List<ColumnVector> sides) {
        ColumnVector left = sides.get(0);
        ColumnVector right = sides.get(1);
        if (logic == Logic.SAME) {
            return truths(left.size(), row -> left.same(row, right, row));
        }
        VectorWriter result = new VectorWriter(SqlType.BOOLEAN, left.size());
        for (int row = 0; row < left.size(); row++) {
            if (!left.isNull(row) && !right.isNull(row)) {
                result.setUnits(row, holds(logic, left.compare(row, right, row)) ? 1 : 0);
            }
        }
        return result.build();
    }

    private static ColumnVector not(LongVector truths) {
        VectorWriter result = new VectorWriter(SqlType.BOOLEAN, truths.size());
        for (int row = 0; row < truths.size(); row++) {
            if (!truths.isNull(row)) {
                result.setUnits(row, 1 - truths.units(row));
            }
        }
        return result.build();
    }

    /** One term with the deciding value settles the result. Failing that, any NULL makes it NULL. */
    private static ColumnVector connect(List<Expr> terms, LazyRows rows, boolean deciding) {
        boolean[] decided = new boolean[rows.size()];
        boolean[] unknown = new boolean[rows.size()];
        for (Expr term : terms) {
            LongVector truths = Evaluation.truths(term, rows);
            for (int row = 0; row < decided.length; row++) {
                decided[row] |= !truths.isNull(row) && truths.isTrue(row) == deciding;
                unknown[row] = !decided[row] && (unknown[row] || truths.isNull(row));
            }
        }
        long[] values = new long[rows.size()];
        for (int row = 0; row < values.length; row++) {
            values[row] = decided[row] == deciding ? 1 : 0;
        }
        return new LongVector(SqlType.BOOLEAN, values, unknown);
    }

    private static ColumnVector in(List<Expr> args, LazyRows rows) {
        List<Expr> candidates = args.subList(1, args.size());
        if (!candidates.stream().allMatch(Expr.Literal.class::isInstance)) {
            return connect(Lists.map(candidates, candidate -> Logic.EQUAL.of(args.get(0), candidate)), rows, true);
        }
        List<ColumnVector> all = Vectors.aligned(Lists.plus(
                Evaluation.evaluate(candidates, LazyRows.of(1, column -> null)),
                Evaluation.evaluate(args.get(0), rows)));
        ColumnVector values = Lists.last(all);
        List<ColumnVector> both =
                Vectors.aligned(List.of(values, Vectors.concat(values.type(), all.subList(0, candidates.size()))));
        int[] found = new KeyTable(both.subList(1, 2), candidates.size()).find(both.subList(0, 1), rows.size());
        boolean hasNull = Vectors.where(candidates.size(), both.get(1)::isNull).length > 0;
        VectorWriter result = new VectorWriter(SqlType.BOOLEAN, rows.size());
        for (int row = 0; row < found.length; row++) {
            if (!values.isNull(row) && (found[row] >= 0 || !hasNull)) {
                result.setUnits(row, found[row] >= 0 ? 1 : 0);
            }
        }
        return result.build();
    }

    private static ColumnVector choose(List<Expr> args, SqlType type, LazyRows rows) {
        if (args.size() == 3 && isAtHand(args.get(1)) && isAtHand(args.get(2))) {
            LongVector truths = Evaluation.truths(args.get(0), rows);
            ColumnVector then = Vectors.as(Evaluation.evaluate(args.get(1), rows), type);
            ColumnVector otherwise = Vectors.as(Evaluation.evaluate(args.get(2), rows), type);
            VectorWriter either = new VectorWriter(type, rows.size());
            for (int row = 0; row < rows.size(); row++) {
                either.copy(row, truths.isTrue(row) ? then : otherwise, row);
            }
            return either.build();
        }
        return chooseInTurn(args, type, rows);
    }

    private static boolean isAtHand(Expr value) {
        return value instanceof Column || value instanceof Expr.Literal;
    }

    private static ColumnVector chooseInTurn(List<Expr> args, SqlType type, LazyRows rows) {
        VectorWriter result = new VectorWriter(type, rows.size());
        int[] open = Vectors.all(rows.size());
        for (int i = 0; i + 1 < args.size() && open.length > 0; i += 2) {
            LongVector truths = Evaluation.truths(args.get(i), rows.only(open));
            int[] chosen = LazyRows.composed(open, Vectors.where(open.length, truths::isTrue));
            if (chosen.length == rows.size()) {
                return Vectors.as(Evaluation.evaluate(args.get(i + 1), rows), type);
            }
            fill(result, type, args.get(i + 1), rows, chosen);
            open = LazyRows.composed(open, Vectors.where(open.length, row -> !truths.isTrue(row)));
        }
        fill(result, type, Lists.last(args), rows, open);
        return result.build();
    }

    private static ColumnVector coalesce(List<Expr> args, SqlType type, LazyRows rows) {
        VectorWriter result = new VectorWriter(type, rows.size());
        int[] open = Vectors.all(rows.size());
        for (int i = 0; i < args.size() && open.length > 0; i++) {
            ColumnVector values = fill(result, type, args.get(i), rows, open);
            open = LazyRows.composed(open, Vectors.where(open.length, values::isNull));
        }
        return result.build();
    }

    /** Sets some rows of the result to an expression, and gives its values there. */
    private static ColumnVector fill(VectorWriter result, SqlType type, Expr value, LazyRows rows, int[] places) {
        ColumnVector values = Vectors.as(Evaluation.evaluate(value, rows.only(places)), type);
        for (int i = 0; i < places.length; i++) {
            result.copy(places[i], values, i);
        }
        return values;
    }
}
