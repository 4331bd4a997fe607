package dev.firn.planner.bind.name;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.StoredQuery;
import dev.firn.planner.catalog.Viewer;
import dev.firn.planner.function.CallContext;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.type.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The context inside a view or function: names and settings as at its CREATE, its owner's catalog, and the reader's identity.
 * Of what the reader's session answers it has only the built-ins, since GET_DDL and the like act with the reader's rights.
 */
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

    /**
     * Stored SQL shows the reader's metadata only if its owner could see all of that too. Otherwise it shows the
     * owner's.
     */
    @Override
    public Optional<String> metadataRole() {
        Optional<String> outer = reader.metadataRole();
        Catalog sessions = session().catalog();
        Set<String> readers = outer.map(Set::of)
                .or(() -> sessions.viewer().map(viewer -> viewer.roles().keySet()))
                .orElse(Set.of());
        boolean shared = !catalog.account().equals(sessions.account());
        return shared || readers.stream().allMatch(catalog.rights()::covers)
                ? outer
                : catalog.viewer().map(Viewer::role);
    }

    private BindingContext session() {
        return reader instanceof StoredContext stored ? stored.session() : reader;
    }
}
