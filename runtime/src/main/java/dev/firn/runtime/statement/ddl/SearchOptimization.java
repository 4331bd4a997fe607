package dev.firn.runtime.statement.ddl;

import dev.firn.persistence.index.IndexShape;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.OptionKey.SearchedFields;
import dev.firn.planner.definition.SearchColumns;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.ValueOrder;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.OperationContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** ADD and DROP SEARCH OPTIMIZATION, on anything that stores rows. */
record SearchOptimization(Engine engine) {
    private static final Set<String> OTHER_METHODS = Set.of("SUBSTRING", "FULL_TEXT", "GEO");

    void alter(OperationContext context, CatalogObject object, Alter statement, Alter.Search change) {
        if (!(object.definition() instanceof Definition.Stored)) {
            throw Alterations.notApplicable(statement);
        }
        CatalogEdits.update(context, object, current -> {
            Definition.Stored table = (Definition.Stored) current.definition();
            SearchedFields searched = searched(context, table, change, Name.spell(object.name()));
            return current.with(table.withOptions(table.options()
                    .with(OptionKey.SEARCH_OPTIMIZATION, searched.equals(SearchedFields.NONE) ? null : searched)));
        });
        CatalogObject table = context.catalog().byId(object.id()).orElseThrow();
        if (change.add()) {
            context.progress().activity("Indexing " + table.name());
            index(context, table);
        }
    }

    private void index(OperationContext context, CatalogObject table) {
        Definition.Stored stored = (Definition.Stored) table.definition();
        // Each index copies the table, so without named columns each waits for its first lookup.
        List<Field> named = SearchColumns.searched(stored).all() ? List.of() : SearchColumns.declared(stored);
        for (Field field : named) {
            engine.indexes()
                    .require(
                            IndexShape.declared(table.id(), List.of(field), stored.fields()),
                            context.progress().cancellation());
            context.progress().cancellation().check();
        }
    }

    private static SearchedFields searched(
            OperationContext context, Definition.Stored table, Alter.Search change, String name) {
        if (change.on().isEmpty()) {
            return change.add() ? SearchedFields.ALL : SearchedFields.NONE;
        }
        List<Field> named = new ArrayList<>();
        change.on().forEach(target -> named.addAll(fields(context, table, target, name)));
        List<Field> before = SearchColumns.declared(table);
        if (change.add() && SearchColumns.searched(table).all()) {
            return SearchedFields.ALL;
        }
        return new SearchedFields(
                false, Lists.map(change.add() ? Lists.union(before, named) : Lists.minus(before, named), Field::id));
    }

    private static List<Field> fields(
            OperationContext context, Definition.Stored table, Expression target, String name) {
        if (target instanceof Expression.Star) {
            return Lists.filter(table.fields(), field -> ValueOrder.covers(field.type()));
        } else if (target instanceof Expression.Reference column) {
            Field field = Names.field(table.fields(), column.name(), name);
            if (ValueOrder.covers(field.type())) {
                return List.of(field);
            }
            context.notice(
                    "Search optimization has no effect on " + column.name() + ", which is " + field.type() + ".");
            return List.of();
        } else if (target instanceof Expression.Call call && call.name().last().equals("EQUALITY")) {
            return call.arguments().stream()
                    .flatMap(argument -> fields(context, table, argument.value(), name).stream())
                    .toList();
        } else if (target instanceof Expression.Call call
                && OTHER_METHODS.contains(call.name().last())) {
            context.notice("The search method " + call.name() + " has no effect in Firn.");
            return List.of();
        }
        throw new SqlException(
                ErrorCode.UNSUPPORTED,
                "Search optimization takes whole columns, as in ON EQUALITY(customer_id, email).",
                target.position());
    }
}
