package dev.firn.planner.bind;

import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.bind.query.BoundRelation;
import dev.firn.planner.bind.query.Environment;
import dev.firn.planner.bind.query.ExpressionBinder;
import dev.firn.planner.bind.query.RelationBinder;
import dev.firn.planner.bind.query.TableBinder;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Operators;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.BasicAggregation;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Mutation;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.PlanCopy;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Relation;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Binds UPDATE, DELETE and MERGE. */
final class MutationBinder {
    private final Environment environment;
    private final Dml.Mutating statement;
    private final WriteTarget target;
    private final Plan.Scan scan;
    private final BoundRelation table;
    private final Column rowId;

    MutationBinder(Environment environment, Dml.Mutating statement, WriteTarget target) {
        this.environment = environment;
        this.statement = statement;
        this.target = target;
        Plan.Scan fields = new TableBinder(environment).scan(target.table(), null);
        scan = fields.withLocators();
        rowId = scan.column(Plan.Scan.ROW_ID);
        Name alias = statement.alias();
        List<String> name =
                alias != null ? alias.parts() : environment.catalog().path(target.table());
        table = new BoundRelation(scan, Scope.of(name, fields.columns()));
    }

    Mutation bind() {
        if (statement instanceof Dml.Update update) {
            BoundRelation rows = matching(update.from(), update.where());
            return mutation(
                    rows.plan(),
                    Expr.FALSE,
                    updated(update.assignments(), ExpressionBinder.over(rows.scope(), environment)));
        }
        if (statement instanceof Dml.Delete delete) {
            return mutation(matching(delete.using(), delete.where()).plan(), Expr.TRUE, List.of());
        }
        return merge((Dml.Merge) statement);
    }

    /** The table's rows that the condition picks, each once however many other rows it matches. */
    private BoundRelation matching(@Nullable Relation others, @Nullable Expression where) {
        BoundRelation rows = others == null ? table : joined(table, others);
        Expr condition = where == null
                ? Expr.TRUE
                : ExpressionBinder.over(rows.scope(), environment).condition(where);
        Plan plan = Plans.filter(rows.plan(), condition);
        if (others != null) {
            Assignment place = perRow("place", BasicAggregation.ROW_NUMBER.of(SqlType.COUNT));
            plan = new Plan.Filter(new Plan.Window(plan, List.of(place)), isFirst(place));
        }
        return new BoundRelation(plan, rows.scope());
    }

    private BoundRelation joined(BoundRelation left, Relation right) {
        return new RelationBinder(environment)
                .join(
                        left,
                        new Relation.Join(
                                Relation.JoinKind.INNER, right, right, false, List.of(), null, null, right.position()));
    }

    private Assignment perRow(String name, Expr.Aggregate call) {
        return Assignment.fresh(name, new Expr.Windowed(call, List.of(rowId), List.of(), null));
    }

    private static Expr isFirst(Assignment place) {
        return Logic.EQUAL.of(place.column(), Expr.Literal.count(1));
    }

    private List<Expr> updated(List<Dml.SetClause> assignments, ExpressionBinder expressions) {
        List<Field> given = fields(Lists.map(assignments, Dml.SetClause::column));
        return Lists.map(target.fields(), field -> {
            int place = given.indexOf(field);
            return place < 0
                    ? scan.column(field.id())
                    : target.stored(assignments.get(place).value(), field, expressions);
        });
    }

    /** A column to write may be qualified, but only by its own table. */
    private List<Field> fields(List<Name> columns) {
        for (Name column : columns) {
            if (table.scope().columns(column.qualifier()).isEmpty()) {
                throw new SqlException(
                        ErrorCode.INVALID_IDENTIFIER,
                        "Invalid identifier '" + column + "': only the columns of " + target.name()
                                + " can be written.",
                        column.position());
            }
        }
        return target.fields(columns);
    }

    private Mutation mutation(Plan rows, Expr deleted, List<Expr> values) {
        Assignment gone = Assignment.fresh("deleted", deleted);
        List<Assignment> after =
                Lists.zip(values, target.fields(), (value, field) -> Assignment.fresh(field.name(), value));
        Plan plan = new Plan.Project(
                rows, Lists.concat(Lists.plus(Lists.map(scan.columns(), Assignment::keep), gone), after));
        return new Mutation(
                PlanCopy.withDistinctSubqueries(environment.limits().check(plan)),
                scan,
                gone.column(),
                Lists.map(after, Assignment::column));
    }

    private Mutation merge(Dml.Merge merge) {
        BoundRelation source = new RelationBinder(environment).bind(merge.source());
        ExpressionBinder both = ExpressionBinder.over(table.scope().plus(source.scope()), environment);
        ExpressionBinder sourceOnly = ExpressionBinder.over(source.scope(), environment);
        boolean inserts = merge.clauses().stream().anyMatch(Dml.WhenInsert.class::isInstance);
        Plan pairs = new Plan.Join(
                inserts ? Plan.Join.Kind.LEFT : Plan.Join.Kind.INNER, source.plan(), scan, both.condition(merge.on()));

        // Each pair gets the number of the first clause that applies to it.
        Column clause = Column.fresh("clause", SqlType.COUNT);
        List<Expr> choice = new ArrayList<>();
        List<Expr> deleting = new ArrayList<>();
        List<Expr> updating = new ArrayList<>();
        Map<Expr, List<Expr>> writing = new LinkedHashMap<>();
        for (Dml.When when : merge.clauses()) {
            ExpressionBinder expressions = when instanceof Dml.WhenInsert ? sourceOnly : both;
            Expr side = when instanceof Dml.WhenInsert ? Logic.IS_NULL.of(rowId) : Logic.notNull(rowId);
            Expression condition = when.condition();
            Expr number = Expr.Literal.count(choice.size() / 2);
            choice.addAll(
                    List.of(condition == null ? side : Logic.AND.of(side, expressions.condition(condition)), number));
            Expr chosen = Logic.EQUAL.of(clause, number);
            if (when instanceof Dml.WhenUpdate update) {
                updating.add(chosen);
                writing.put(
                        chosen, update.assignments().isEmpty() ? byName(source) : updated(update.assignments(), both));
            } else if (when instanceof Dml.WhenInsert insert) {
                writing.put(chosen, insert.values().isEmpty() ? byName(source) : inserted(insert, sourceOnly));
            } else {
                deleting.add(chosen);
            }
        }
        Expr first = Logic.CASE.of(Lists.plus(choice, Expr.Literal.nullOf(SqlType.COUNT)));
        Plan rows = new Plan.Filter(Plans.extend(pairs, List.of(new Assignment(clause, first))), Logic.notNull(clause));
        if (!updating.isEmpty() || !deleting.isEmpty()) {
            rows = onceEach(rows, Logic.any(updating));
        }
        return mutation(rows, Logic.any(deleting), writing.isEmpty() ? List.of() : written(writing));
    }

    /** Several deletes of one row are one delete. An update beside any other change of its row is an error. */
    private Plan onceEach(Plan rows, Expr updating) {
        Assignment place = perRow("place", BasicAggregation.ROW_NUMBER.of(SqlType.COUNT));
        Expr mark = Logic.CASE.of(updating, Expr.TRUE, Expr.Literal.nullOf(SqlType.BOOLEAN));
        Assignment updates = perRow("updates", BasicAggregation.COUNT.of(SqlType.COUNT, mark));
        Expr duplicate = Operators.raising(
                ErrorCode.DUPLICATE_MATCH,
                "Duplicate row detected during DML action: several source rows match one row of " + target.name()
                        + ". Keep one for each key, as with QUALIFY ROW_NUMBER() OVER (...) = 1.",
                SqlType.BOOLEAN);
        Expr kept = Logic.CASE.of(
                Logic.OR.of(Logic.IS_NULL.of(rowId), isFirst(place)),
                Expr.TRUE,
                Logic.GREATER.of(updates.column(), Expr.Literal.count(0)),
                duplicate,
                Expr.FALSE);
        return new Plan.Filter(new Plan.Window(rows, List.of(place, updates)), kept);
    }

    private List<Expr> written(Map<Expr, List<Expr>> rowsByClause) {
        List<Expr> values = new ArrayList<>();
        for (Field field : target.fields()) {
            List<Expr> branches = new ArrayList<>();
            rowsByClause.forEach((chosen, row) -> branches.addAll(List.of(chosen, row.get(values.size()))));
            values.add(Logic.CASE.of(Lists.plus(branches, Expr.Literal.nullOf(field.type()))));
        }
        return values;
    }

    private List<Expr> inserted(Dml.WhenInsert insert, ExpressionBinder expressions) {
        List<Field> given = fields(insert.columns());
        target.checkWidth(given, insert.values().size(), insert.values().get(0).position());
        return target.completed(
                given, Lists.zip(insert.values(), given, (value, field) -> target.stored(value, field, expressions)));
    }

    private List<Expr> byName(BoundRelation source) {
        Position position = ((Dml.Merge) statement).source().position();
        target.checkWidth(target.fields(), source.scope().columns(List.of()).size(), position);
        ExpressionBinder expressions = ExpressionBinder.over(source.scope(), environment);
        return Lists.map(
                target.fields(),
                field -> target.stored(new Expression.Reference(Name.of(field.name(), position)), field, expressions));
    }
}
