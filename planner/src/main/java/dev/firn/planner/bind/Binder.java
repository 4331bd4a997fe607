package dev.firn.planner.bind;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.ColumnDefinition;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Query;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.List;

/** Binds statements against a catalog. Every failure is a {@link SqlException}. */
public final class Binder {
    private final BindingContext context;

    public Binder(BindingContext context) {
        this.context = context;
    }

    public BoundQuery query(Query query) {
        throw unbound();
    }

    /**
     * The query of a CREATE ... AS, with its columns named and typed by the column list, which may be empty. Refuses
     * repeated names. For a view or a dynamic table, bind in {@link BindingContext#of} its schema.
     */
    public BoundQuery declared(Query query, List<ColumnDefinition> columns) {
        throw unbound();
    }

    /**
     * The stored query of a view or dynamic table as it means today, under the column list of its CREATE. Without such
     * a list, its columns follow the inputs as those change.
     */
    public static BoundQuery stored(Catalog catalog, StoredQuery query, String createText) {
        throw new SqlException(ErrorCode.UNSUPPORTED, "There is no binder.");
    }

    public BoundInsert insert(Dml.Insert insert) {
        throw unbound();
    }

    /**
     * Makes rows fit a table, as INSERT does: casts, defaults and NOT NULL checks.
     *
     * @param given the fields that the plan's columns are for, by place
     */
    public Plan fit(CatalogObject table, List<Field> given, Plan rows) {
        throw unbound();
    }

    public BoundMutation mutation(Dml.Mutating statement) {
        throw unbound();
    }

    /** The SELECT of a COPY over the rows of its files, whose columns are as {@link BindingContext#stagedFiles} says. */
    public Plan transform(Query select, Plan files) {
        throw unbound();
    }

    /** An expression over some columns or none, such as a clustering key. */
    public Expr expression(Expression expression, List<Column> columns) {
        throw unbound();
    }

    /** A column's DEFAULT, cast to the column's type. */
    public Expr defaultValue(Expression expression, SqlType type) {
        throw unbound();
    }

    /** Refuses a SQL function whose body does not bind or does not give what it declares. */
    public void check(Definition.SqlFunction.Overload function) {
        throw unbound();
    }

    private SqlException unbound() {
        return new SqlException(ErrorCode.UNSUPPORTED, "There is no binder for " + context.database() + ".");
    }
}
