package dev.firn.planner.bind;

import dev.firn.planner.bind.name.BindingContext;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.Routine;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Dml;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Settings;
import java.util.ArrayList;
import java.util.List;

/** A catalog that CREATE statements fill, to bind against. */
final class Workbench {
    private Catalog catalog = Catalog.EMPTY;
    private long objects;
    private final String schema = add(
            add(Catalog.ACCOUNT, "SHOP", new Definition.Database(StoredOptions.NONE)),
            "PUBLIC",
            new Definition.Schema(StoredOptions.NONE));

    Binder binder() {
        return new Binder(BindingContext.of(catalog, "SHOP", "PUBLIC", Settings.DEFAULT));
    }

    /** The plan of a query or of DML. */
    Plan bind(String sql) {
        Statement statement = SqlParser.statement(sql);
        if (statement instanceof Dml.Insert insert) {
            return binder().insert(insert).rows();
        }
        return statement instanceof Dml.Mutating change
                ? binder().mutation(change).mutation().rows()
                : binder().query(((Statement.Select) statement).query()).plan();
    }

    /** Adds a table, view or function. */
    Workbench create(String sql) {
        Create create = (Create) SqlParser.statement(sql);
        Definition definition;
        if (create.body() instanceof Create.Table table) {
            List<Field> fields = new ArrayList<>();
            table.columns()
                    .forEach(column ->
                            fields.add(Field.of(fields.size() + 1, column.name().last(), column.type())));
            definition = new Definition.Table(fields, fields.size(), List.of(), Retention.DEFAULT, StoredOptions.NONE);
        } else if (create.body() instanceof Create.View view) {
            List<Field> fields =
                    binder().declared(view.query().tree(), view.columns()).fields();
            definition = new Definition.View(stored(view.query().sql()), fields, sql, false);
        } else {
            Create.SqlFunction function = (Create.SqlFunction) create.body();
            definition = new Routine.SqlFunction(List.of(new Routine.Overload(
                    function.parameters(), function.result(), function.columns(), stored(function.body()), List.of())));
        }
        add(schema, create.name().last(), definition);
        return this;
    }

    private static StoredQuery stored(String sql) {
        return new StoredQuery(sql, "SHOP", "PUBLIC", Settings.DEFAULT);
    }

    private String add(String parent, String name, Definition definition) {
        String id = "object" + ++objects;
        catalog = catalog.with(new CatalogObject(id, parent, name, 0, "ACCOUNTADMIN", null, definition));
        return id;
    }
}
