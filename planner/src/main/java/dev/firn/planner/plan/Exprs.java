package dev.firn.planner.plan;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Walking and rewriting expressions. A subquery's plan is not entered, except by {@link #columns}. */
public final class Exprs {
    private Exprs() {}

    public static List<Expr> children(Expr expr) {
        List<Expr> children = new ArrayList<>();
        mapChildren(expr, child -> {
            children.add(child);
            return child;
        });
        return children;
    }

    /** The children of a window call are its arguments, partition, order and frame, not the aggregate inside it. */
    public static Expr mapChildren(Expr expr, UnaryOperator<Expr> mapping) {
        if (expr instanceof Expr.Call call) {
            return new Expr.Call(call.operation(), Lists.map(call.args(), mapping), call.type());
        }
        if (expr instanceof Expr.Subquery subquery) {
            return new Expr.Subquery(subquery.kind(), subquery.query(), mapping.apply(subquery.test()));
        }
        if (expr instanceof Expr.Aggregate call) {
            return mapAggregate(call, mapping);
        }
        if (expr instanceof Expr.Windowed window) {
            return new Expr.Windowed(
                    mapAggregate(window.call(), mapping),
                    Lists.map(window.partition(), mapping),
                    mapOrder(window.order(), mapping),
                    window.frame() == null ? null : window.frame().map(mapping));
        }
        return expr;
    }

    private static Expr.Aggregate mapAggregate(Expr.Aggregate call, UnaryOperator<Expr> mapping) {
        return new Expr.Aggregate(
                call.function(),
                Lists.map(call.args(), mapping),
                call.distinct(),
                mapOrder(call.order(), mapping),
                call.type());
    }

    static List<SortKey> mapOrder(List<SortKey> order, UnaryOperator<Expr> mapping) {
        return Lists.map(order, key -> key.over(mapping.apply(key.value())));
    }

    /** Applies the rule to every node, children first. */
    public static Expr rewrite(Expr expr, UnaryOperator<Expr> rule) {
        return rule.apply(mapChildren(expr, child -> rewrite(child, rule)));
    }

    public static Expr substitute(Expr expr, Map<Column, ? extends Expr> replacements) {
        return rewrite(expr, node -> {
            Expr replacement = node instanceof Column column ? replacements.get(column) : null;
            return replacement == null ? node : replacement;
        });
    }

    /** Every node, parents first. */
    public static List<Expr> nodes(Expr expr) {
        List<Expr> nodes = new ArrayList<>(List.of(expr));
        for (int i = 0; i < nodes.size(); i++) {
            nodes.addAll(children(nodes.get(i)));
        }
        return nodes;
    }

    public static boolean contains(Expr expr, Predicate<Expr> wanted) {
        return nodes(expr).stream().anyMatch(wanted);
    }

    /** The columns that the expression needs from outside, those that its subqueries correlate on included. */
    public static Set<Column> columns(Expr expr) {
        Set<Column> columns = new LinkedHashSet<>();
        if (expr instanceof Column column) {
            columns.add(column);
        }
        children(expr).forEach(child -> columns.addAll(columns(child)));
        if (expr instanceof Expr.Subquery subquery) {
            subquery.query().columns().forEach(columns::remove);
            columns.addAll(Plans.outerColumns(subquery.query()));
        }
        return columns;
    }

    public static List<Column> columns(Collection<? extends Expr> exprs) {
        return Lists.distinct(Lists.flatMap(exprs, expr -> columns(expr)));
    }

    /** Whether it reads no column. It may still read the clock, or be volatile. */
    public static boolean isConstant(Expr expr) {
        return columns(expr).isEmpty();
    }

    /** Whether it reads any of the columns. */
    public static boolean reads(Expr expr, Collection<Column> columns) {
        return !Collections.disjoint(columns(expr), columns);
    }

    /** Whether it reads some of the columns, and no others. */
    public static boolean readsOnly(Expr expr, Collection<Column> columns) {
        Set<Column> read = columns(expr);
        return !read.isEmpty() && columns.containsAll(read);
    }

    public static boolean hasSubquery(Expr expr) {
        return contains(expr, Expr.Subquery.class::isInstance);
    }

    public static boolean readsClock(Expr expr) {
        return contains(expr, Expr.Now.class::isInstance);
    }

    /** The expression with the clock stopped at an instant. */
    public static Expr at(Expr expr, Instant now) {
        return rewrite(expr, node -> node instanceof Expr.Now ? new Expr.Literal(now, node.type()) : node);
    }

    public static boolean isVolatile(Expr expr) {
        return contains(
                expr, node -> node instanceof Expr.Call call && call.operation().isVolatile());
    }
}
