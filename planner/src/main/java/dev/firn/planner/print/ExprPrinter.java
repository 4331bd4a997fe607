package dev.firn.planner.print;

import dev.firn.planner.plan.Aggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.ErrorDetail;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Frame;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.type.Width;
import java.util.List;
import java.util.function.Function;

/** Prints expressions over the columns of one SELECT. */
record ExprPrinter(
        Width width, ErrorDetail detail, Function<Column, String> columns, Function<Expr.Subquery, String> subqueries) {

    String print(Expr expr) {
        if (expr instanceof Column column) {
            return columns.apply(column);
        }
        if (expr instanceof Expr.Literal literal) {
            return Sql.literal(literal, width);
        }
        if (expr instanceof Expr.Call call) {
            return call.operation().sql(call, Lists.map(call.args(), this::print), width, detail);
        }
        if (expr instanceof Expr.Subquery subquery) {
            return subqueries.apply(subquery);
        }
        if (expr instanceof Expr.Aggregate call) {
            return aggregate(call, "");
        }
        if (expr instanceof Expr.Windowed window) {
            return aggregate(window.call(), over(window));
        }
        throw new IllegalStateException("the clock must be fixed before a plan is printed");
    }

    /** Nothing, or the clause with a blank before it. */
    String orderBy(List<SortKey> order) {
        // A constant orders nothing, and DuckDB refuses some.
        List<String> terms = order.stream()
                .filter(key -> !(key.value() instanceof Expr.Literal))
                .map(key -> print(key.value())
                        + (key.descending() ? " DESC" : "")
                        + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
                .toList();
        return terms.isEmpty() ? "" : " ORDER BY " + String.join(", ", terms);
    }

    private String aggregate(Expr.Aggregate call, String over) {
        var parts = new Aggregation.Parts(
                Lists.map(call.args(), this::print), call.distinct() ? "DISTINCT " : "", orderBy(call.order()), over);
        return call.function().sql(call, parts, width);
    }

    private String over(Expr.Windowed window) {
        String partition =
                window.partition().isEmpty() ? "" : "PARTITION BY " + Lists.join(", ", window.partition(), this::print);
        Frame frame = window.frame();
        return " OVER (" + partition + orderBy(window.order())
                + (frame == null
                        ? ""
                        : " " + frame.unit() + " BETWEEN " + bound(frame.start()) + " AND " + bound(frame.end()))
                + ")";
    }

    private String bound(Frame.Bound bound) {
        String side = bound.side().name().replace('_', ' ');
        if (!bound.hasOffset()) {
            return side;
        }
        return (bound.distance() == null ? bound.offset().toPlainString() : print(bound.distance())) + " " + side;
    }
}
