package dev.firn.planner.bind.name;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The context inside a view or function: names and settings as at its CREATE, its owner's catalog, and the reader's identity. */
public record StoredContext(BindingContext reader, StoredQuery text, Catalog catalog) implements BindingContext {
    @Override
    public Catalog catalogInside(CatalogObject object) {
        return reader.catalogInside(object);
    }

    @Override
    public Optional<String> database() {
        return Optional.of(text.database());
    }

    @Override
    public Optional<String> schema() {
        return Optional.of(text.schema());
    }

    @Override
    public Settings settings() {
        return text.settings();
    }

    @Override
    public Map<CallContext.Value, String> values() {
        Map<CallContext.Value, String> values = new HashMap<>(reader.values());
        if (!catalog.account().equals(reader.catalog().account())) {
            // A consumer can give its own users and roles any names.
            values.keySet().removeAll(List.of(CallContext.Value.USER, CallContext.Value.ROLE, CallContext.Value.ROLES));
        }
        return values;
    }

    @Override
    public Optional<Expr> function(String name, List<Expr> arguments) {
        return reader.function(name, arguments);
    }

    @Override
    public Optional<Plan> tableFunction(String name, List<Expr> arguments) {
        return reader.tableFunction(name, arguments);
    }
}
