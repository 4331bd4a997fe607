package dev.firn.runtime.statement.database;

import static java.util.Objects.requireNonNull;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Statement;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.Kinds;
import dev.firn.runtime.statement.ddl.ShowValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What databases and schemas share. */
abstract class Containers implements KindHandler {
    private final Kinds kinds;

    Containers(Kinds kinds) {
        this.kinds = kinds;
    }

    static String shownOptions(CatalogObject container) {
        return Stream.of(OptionKey.TRANSIENT, OptionKey.MANAGED_ACCESS)
                .filter(container.storageOptions()::has)
                .map(OptionKey::name)
                .collect(Collectors.joining(", "));
    }

    @Override
    public void drop(OperationContext context, CatalogObject object, Statement.Drop statement) {
        // Foreign keys are not kept, so RESTRICT cannot tell whether one is in the way.
        boolean holdsTables = context.view().unguarded().objects().stream()
                .anyMatch(held -> held.definition() instanceof Definition.Stored
                        && (held.parent().equals(object.id())
                                || context.catalog()
                                        .byId(held.parent())
                                        .filter(schema -> schema.parent().equals(object.id()))
                                        .isPresent()));
        if (statement.restrict() && holdsTables) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    statement.name() + " holds tables, and RESTRICT keeps it. Drop them first, or use CASCADE.",
                    statement.name().position());
        }
        CatalogEdits.remove(context, object);
        Catalog left = context.view().lasting();
        // The drop has taken effect, so a cancel must not stop this part.
        context.view().changeEvenIfCancelled(true, temporaries -> {
            Catalog kept = temporaries;
            for (CatalogObject held : temporaries.objects()) {
                if (left.byId(held.parent())
                        .or(() -> temporaries.byId(held.parent()))
                        .isEmpty()) {
                    kept = kept.without(held.id());
                }
            }
            return kept;
        });
    }

    @Override
    public Rows describe(OperationContext context, CatalogObject object, Statement.Describe statement) {
        return ShowValues.names(Lists.filter(
                context.catalog().children(object.id()),
                child -> child.kind() == ObjectKind.SCHEMA || child.kind().isListedAsTable()));
    }

    /**
     * The container's DDL, then that of its contents. The oldest object comes first, so that each follows what it
     * reads.
     */
    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        StoredOptions stored = object.storageOptions();
        String lifetime = object.isTransient() ? "TRANSIENT " : "";
        String managed = stored.has(OptionKey.MANAGED_ACCESS) ? " WITH MANAGED ACCESS" : "";
        StoredOptions options = stored.without(OptionKey.TRANSIENT).without(OptionKey.MANAGED_ACCESS);
        StringJoiner text = new StringJoiner("\n\n")
                .add("create or replace " + lifetime + object.kind().keyword() + " " + name + managed
                        + DdlText.options(options) + DdlText.comment(object) + ";");
        List<CatalogObject> children = new ArrayList<>(Lists.filter(
                context.view().lasting().children(object.id()),
                context.catalog().rights()::showsDefinition));
        Map<String, Long> order = new HashMap<>();
        children.forEach(child -> order.put(child.id(), kinds.of(child.kind()).ddlOrder(context, child)));
        // The clock may stand still between statements, but the catalog's version does not.
        children.sort(Comparator.<CatalogObject>comparingLong(child -> requireNonNull(order.get(child.id())))
                .thenComparingLong(child -> child.provenance().chosenAt()));
        for (CatalogObject child : children) {
            text.add(kinds.of(child.kind()).ddl(context, child, name + "." + DdlText.name(child.name())));
        }
        return text.toString();
    }
}
