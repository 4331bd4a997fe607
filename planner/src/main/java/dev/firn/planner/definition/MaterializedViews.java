package dev.firn.planner.definition;

import com.google.common.collect.Maps;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.Lookups;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.matching.Offer;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.syntax.Name;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** A node's cache of bound materialized views, rebuilt for each version of the catalog. */
public final class MaterializedViews {
    /**
     * A view that binds, and that is not suspended.
     *
     * @param offer none if no query is to be rewritten to it
     * @param confirmed whether this node has seen a refresh since the view was last bound. Until then, rows that
     *     are up to date with the table may still be of an earlier meaning of the query
     */
    public record Known(CatalogObject view, Source.Table base, Optional<Offer> offer, AtomicBoolean confirmed) {}

    /** The views of one catalog version. {@code any} tells whether it has a view at all, usable or not. */
    public record Gathered(long version, boolean any, List<Known> usable) {}

    /** The result of binding a view, which is valid while its catalog look-ups give the same answers. */
    private record Examined(CatalogObject view, Optional<Known> known, Lookups lookups) {}

    private volatile Map<String, Examined> examined = Map.of();
    private volatile Gathered gathered = new Gathered(-1, false, List.of());

    public Gathered in(Catalog catalog) {
        Gathered latest = gathered;
        if (latest.version() != catalog.version()) {
            Catalog whole = catalog.unguardedIn(Catalog.ACCOUNT);
            List<CatalogObject> views = whole.objects(ObjectKind.MATERIALIZED_VIEW);
            List<Examined> current = Lists.map(views, view -> examine(whole, view));
            examined = Maps.uniqueIndex(current, each -> each.view().id());
            latest = new Gathered(
                    catalog.version(),
                    !views.isEmpty(),
                    current.stream().flatMap(each -> each.known().stream()).toList());
            gathered = latest;
        }
        return latest;
    }

    private Examined examine(Catalog catalog, CatalogObject view) {
        Examined last = examined.get(view.id());
        if (last != null && last.view().equals(view) && last.lookups().holdIn(catalog)) {
            return last;
        }
        Lookups lookups = new Lookups();
        return new Examined(view, known(catalog.recording(lookups), view), lookups);
    }

    private static Optional<Known> known(Catalog catalog, CatalogObject view) {
        DynamicTableDefinition definition = (DynamicTableDefinition) view.definition();
        try {
            Plan query = query(catalog, view);
            List<Source.Table> tables = Plans.tables(query);
            // The name of its table may have passed to a view or a dynamic table.
            if (definition.lagSeconds() == null
                    || tables.size() != 1
                    || catalog.byId(tables.get(0).id()).orElseThrow().kind() != ObjectKind.TABLE) {
                return Optional.empty();
            }
            Source.Table own = new Source.Table(
                    view.id(), Name.spell(catalog.seenByOwnerOf(view).path(view)), null);
            return Optional.of(
                    new Known(view, tables.get(0), Offer.of(own, definition.fields(), query), new AtomicBoolean()));
        } catch (SqlException unresolved) {
            return Optional.empty();
        }
    }

    /** The view's query over its table, with a column for each field, or the reason why it does not bind. */
    public static Plan query(Catalog catalog, CatalogObject view) {
        return DynamicTableBinder.plan(catalog.seenByOwnerOf(view), (DynamicTableDefinition) view.definition());
    }
}
