package dev.firn.planner.bind;

import dev.firn.planner.bind.name.Names;
import dev.firn.planner.bind.query.BindErrors;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Builtin;
import dev.firn.planner.function.library.Functions;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.syntax.Relation;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Snowflake's restrictions on the query of a materialized view. A dynamic table has none of them. */
final class MaterializedQueries {
    private static final Pattern AGGREGATES = Pattern.compile(
            "SUM|COUNT|COUNT_IF|MIN|MAX|AVG|STDDEV\\w*|VAR\\w+|BIT_?(AND|OR|XOR)_?AGG|APPROX(IMATE)?_COUNT_DISTINCT|HLL");

    private MaterializedQueries() {}

    /** Checks the syntax tree before it is bound, so that a refusal can point at the clause. */
    static void checkForm(Query query, Names names) {
        if (!(query instanceof Query.Select select)) {
            throw refusal(
                    query instanceof Query.Ordered
                            ? "ORDER BY or LIMIT"
                            : query instanceof Query.With
                                    ? "WITH"
                                    : query instanceof Query.Values ? "VALUES" : "a set operator",
                    query.position());
        } else if (select.having() != null) {
            throw refusal("HAVING", select.having().position());
        } else if (select.qualify() != null) {
            throw refusal("QUALIFY", select.qualify().position());
        } else if (select.grouping() instanceof Query.GroupingSets sets
                && sets.sets().size() > 1) {
            throw refusal("ROLLUP, CUBE or GROUPING SETS", select.position());
        } else if (select.from() == null) {
            throw refusal("a SELECT without FROM", select.position());
        }
        checkFrom(select.from(), names);
    }

    private static void checkFrom(Relation from, Names names) {
        Relation bare = unaliased(from);
        if (bare instanceof Relation.Join join) {
            if (!(unaliased(join.right()) instanceof Relation.Invocation invocation
                    && invocation.call().name().parts().equals(List.of("FLATTEN")))) {
                throw refusal("a join", join.position());
            }
            checkFrom(join.left(), names);
        } else if (bare instanceof Relation.Table table) {
            ObjectKind kind = names.requireAny(ObjectKind.TABLE, table.name()).kind();
            if (kind != ObjectKind.TABLE) {
                throw refusal("a " + kind.keyword().toLowerCase(Locale.ROOT) + " as its source", table.position());
            }
        } else {
            throw refusal(
                    bare instanceof Relation.Derived ? "a subquery" : "anything but a table in FROM", bare.position());
        }
    }

    private static Relation unaliased(Relation relation) {
        return relation instanceof Relation.Aliased aliased ? unaliased(aliased.input()) : relation;
    }

    static void checkBound(BoundQuery query, Position position) {
        new TreeMap<>(query.calls()).forEach((name, place) -> {
            Optional<Builtin.Kind> kind = Functions.find(name).map(Builtin::kind);
            if (kind.isEmpty() && !name.equals("FLATTEN")) {
                throw refusal("the function " + name, place);
            } else if (kind.equals(Optional.of(Builtin.Kind.AGGREGATE))
                    && !AGGREGATES.matcher(name).matches()) {
                throw refusal("the aggregate " + name, place);
            }
        });
        boolean approximates = query.calls().keySet().stream().anyMatch(name -> name.matches("APPROX.*|HLL"));
        // Beneath a FLATTEN are only the table and the numbering of its rows.
        for (Plan operator = query.plan(); operator instanceof Plan.Unary unary; operator = unary.input()) {
            for (Expr expr : Plans.expressions(operator)) {
                if (expr instanceof Expr.Windowed) {
                    throw refusal("a window function", position);
                } else if (expr instanceof Expr.Aggregate call && call.distinct() && !approximates) {
                    throw refusal("DISTINCT inside an aggregate", position);
                } else if (Exprs.hasSubquery(expr)) {
                    throw refusal("a subquery", position);
                } else if (Exprs.isVolatile(expr) || Exprs.readsClock(expr)) {
                    throw refusal("the clock or a random value", position);
                }
            }
            if (operator instanceof Plan.Unnest) {
                break;
            }
        }
        if (!selectsItsKeys(query.plan(), Lists.map(query.plan().columns(), Set::of))) {
            throw refusal("a GROUP BY key that it does not select", position);
        }
    }

    /** The sets say, for each output of the query, which columns of this operator it is computed from. */
    private static boolean selectsItsKeys(Plan plan, List<Set<Column>> sources) {
        if (plan instanceof Plan.Project project) {
            Map<Column, Expr> definitions = Plans.definitions(project);
            return selectsItsKeys(
                    project.input(),
                    Lists.map(
                            sources,
                            read -> Set.copyOf(Exprs.columns(
                                    Lists.map(read, column -> definitions.getOrDefault(column, column))))));
        }
        if (!(plan instanceof Plan.Aggregate aggregate)) {
            return true;
        }
        // A key such as a VARIANT is grouped by its comparable form, and output through an aggregate named "key".
        long shown = aggregate.calls().stream()
                .filter(call -> call.column().name().equals("key") && sources.contains(Set.of(call.column())))
                .count();
        return aggregate.keys().stream()
                        .filter(key -> !sources.contains(Set.of(key)))
                        .count()
                <= shown;
    }

    private static SqlException refusal(String what, Position position) {
        return BindErrors.unsupported(
                "A materialized view cannot have " + what + ". Create a dynamic table instead.", position);
    }
}
