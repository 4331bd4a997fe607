package dev.firn.planner.bind;

import dev.firn.planner.bind.name.Names;
import dev.firn.planner.bind.name.Scope;
import dev.firn.planner.bind.query.BindErrors;
import dev.firn.planner.bind.query.Environment;
import dev.firn.planner.bind.query.ExpressionBinder;
import dev.firn.planner.bind.query.QueryBinder;
import dev.firn.planner.bind.sequence.NextValue;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.Operators;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.type.Field;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table that is being written, and what a value must go through to be stored in it. */
record WriteTarget(Environment environment, CatalogObject table, List<Field> fields) {
    WriteTarget(Environment environment, CatalogObject table) {
        this(environment, table, ((Definition.Stored) table.definition()).fields());
    }

    String name() {
        return environment.names().qualified(table);
    }

    /** The fields of a column list; all of them for an empty one. */
    List<Field> fields(List<Name> names) {
        Set<Field> named = new LinkedHashSet<>();
        for (Name name : names) {
            if (!named.add(Names.field(fields, name, name()))) {
                throw new SqlException(
                        ErrorCode.DUPLICATE_NAME, "Column " + name + " is given twice.", name.position());
            }
        }
        return names.isEmpty() ? fields : List.copyOf(named);
    }

    void checkWidth(List<Field> given, int values, @Nullable Position position) {
        if (values != given.size()) {
            throw BindErrors.invalid(
                    "Insert value list does not match column list: expecting " + given.size() + " but got " + values
                            + ". The columns are "
                            + Lists.join(", ", given, field -> Name.spell(field.name())) + ".",
                    position);
        }
    }

    /** A written value or DEFAULT, ready to store. */
    Expr stored(Expression value, Field field, ExpressionBinder expressions) {
        try {
            return stored(value instanceof Expression.Default ? fallback(field) : expressions.bind(value), field);
        } catch (SqlException e) {
            throw e.at(value.position());
        }
    }

    Expr stored(Expr value, Field field) {
        Expr cast = Casts.assign(environment.settings(), value, field.type(), field.name());
        boolean safe = field.nullable() || (cast instanceof Expr.Literal literal && literal.value() != null);
        return safe ? cast : required(cast, Name.spell(field.name()) + " of " + name());
    }

    /** The value, failing the statement where it is NULL. */
    static Expr required(Expr value, String column) {
        String message = "NULL result in a non-nullable column: " + column + ".";
        return Logic.COALESCE.of(value, Operators.raising(ErrorCode.NULL_NOT_ALLOWED, message, value.type()));
    }

    /** The value of a field that is given none. */
    Expr fallback(Field field) {
        String sql = field.defaultSql();
        if (field.sequence() != null) {
            return NextValue.of(field.sequence());
        }
        if (sql == null) {
            return Expr.Literal.nullOf(field.type());
        }
        return BindErrors.within(
                "the DEFAULT of " + Name.spell(field.name()),
                () -> environment.inside(table).bind(SqlParser.expression(sql)));
    }

    Plan insert(Dml.Insert insert) {
        List<Field> given = fields(insert.columns());
        Optional<Plan> batch = environment.context().parameterRows();
        if (batch.isPresent()) {
            List<Expression> row = insert.onlyRow().orElseThrow();
            return fit(given, batch.get(), row, ExpressionBinder.over(Scope.EMPTY, environment));
        }
        if (!(insert.rows() instanceof Query.Values values)) {
            Plan rows = QueryBinder.bind(insert.rows(), environment);
            return BindErrors.at(insert.rows().position(), () -> fit(given, rows));
        }
        // Each value goes straight to its column's type: the rows of a VALUES list need not agree among themselves.
        ExpressionBinder cells = ExpressionBinder.over(Scope.EMPTY, environment);
        List<List<Expr>> rows = Lists.map(values.rows(), row -> {
            checkWidth(given, row.size(), row.get(0).position());
            return Lists.zip(row, given, (value, field) -> stored(value, field, cells));
        });
        Plan plan = new Plan.Values(Lists.map(given, field -> Column.fresh(field.name(), field.type())), rows);
        return given.equals(fields) ? plan : completed(plan, given, plan.columns());
    }

    Plan fit(List<Field> given, Plan rows) {
        checkWidth(given, rows.columns().size(), null);
        return completed(rows, given, Lists.zip(rows.columns(), given, this::stored));
    }

    /** A row to store for each of the rows, with the written values for the given fields. */
    Plan fit(List<Field> given, Plan rows, List<Expression> values, ExpressionBinder expressions) {
        checkWidth(given, values.size(), values.get(0).position());
        return completed(rows, given, Lists.zip(values, given, (value, field) -> stored(value, field, expressions)));
    }

    Plan completed(Plan rows, List<Field> given, List<? extends Expr> values) {
        List<Expr> row = completed(given, values);
        return new Plan.Project(rows, Lists.zip(fields, row, (field, value) -> Assignment.fresh(field.name(), value)));
    }

    /** A value for every field, from those ready to store for the given ones. */
    List<Expr> completed(List<Field> given, List<? extends Expr> values) {
        List<Integer> ids = Lists.map(given, Field::id);
        return Lists.map(fields, field -> {
            int place = ids.indexOf(field.id());
            return place >= 0 ? values.get(place) : stored(fallback(field), field);
        });
    }
}
