package dev.firn.actors.catalog.replica;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Dropped;
import dev.firn.planner.plan.Lists;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One entry of the catalog's log. An image of the whole catalog is also one: the change that builds it from nothing.
 *
 * @param version the catalog's version after it
 * @param removed the ids of objects and drafts that go. Unless they are kept, their events and files are to be purged
 * @param kept objects that UNDROP can bring back from now on
 * @param released the ids of kept objects that come back, or else go for good
 * @param doomed in an image, the actors that are still to be purged
 * @param reaped actors whose events and files have been purged
 */
public record CatalogChange(
        int format,
        long version,
        List<CatalogObject> put,
        List<CatalogState.Unpublished> drafted,
        List<String> removed,
        List<Dropped> kept,
        List<String> released,
        List<Address<Lifecycle>> doomed,
        List<Address<Lifecycle>> reaped) {
    static final int FORMAT = 2;

    public static CatalogChange draft(CatalogState state, CatalogState.Unpublished draft) {
        return invisible(state, List.of(draft), List.of(), List.of(), List.of());
    }

    /** Gives up the dropped objects whose retention period is over. */
    public static CatalogChange expire(CatalogState state, long now) {
        List<String> over = state.catalog().dropped().stream()
                .filter(dropped -> dropped.until() <= now)
                .map(dropped -> dropped.object().id())
                .toList();
        return invisible(state, List.of(), List.of(), over, List.of());
    }

    /** Drops those of the drafts that are still drafts, and forgets the actors that have been purged. */
    public static CatalogChange tidy(CatalogState state, List<String> drafts, List<Address<Lifecycle>> purged) {
        return invisible(state, List.of(), Lists.filter(drafts, state.drafts()::containsKey), List.of(), purged);
    }

    /** A change that no statement can see, and that therefore keeps the catalog's version. */
    private static CatalogChange invisible(
            CatalogState state,
            List<CatalogState.Unpublished> drafted,
            List<String> removed,
            List<String> released,
            List<Address<Lifecycle>> purged) {
        long version = state.catalog().version();
        return new CatalogChange(FORMAT, version, List.of(), drafted, removed, List.of(), released, List.of(), purged);
    }

    /** What turns one catalog into the other, less the objects whose parent the other no longer has. */
    public static CatalogChange between(Catalog before, Catalog after) {
        Set<String> touched = after.touchedSince(before);
        List<CatalogObject> put = touched.stream()
                .flatMap(id -> after.byId(id).stream())
                .filter(object -> !before.byId(object.id()).equals(Optional.of(object)))
                .filter(object -> isRooted(after, object))
                .toList();
        List<String> removed = touched.stream()
                .filter(id -> before.byId(id).isPresent())
                .filter(id ->
                        after.byId(id).filter(object -> isRooted(after, object)).isEmpty())
                .toList();
        List<Dropped> kept = Lists.filter(
                after.dropped(),
                dropped -> !before.dropped(dropped.object().id()).equals(Optional.of(dropped)));
        List<String> released = Lists.filter(
                Lists.map(before.dropped(), dropped -> dropped.object().id()),
                id -> after.dropped(id).isEmpty());
        return new CatalogChange(
                FORMAT, before.version() + 1, put, List.of(), removed, kept, released, List.of(), List.of());
    }

    static CatalogChange imageOf(CatalogState state) {
        return new CatalogChange(
                FORMAT,
                state.catalog().version(),
                List.copyOf(state.catalog().objects()),
                List.copyOf(state.drafts().values()),
                List.of(),
                List.copyOf(state.catalog().dropped()),
                List.of(),
                List.copyOf(state.doomed()),
                List.of());
    }

    private static boolean isRooted(Catalog catalog, CatalogObject object) {
        return object.parent().equals(Catalog.DEPLOYMENT)
                || object.parent().equals(Catalog.ACCOUNT)
                || catalog.byId(object.parent())
                        .filter(parent -> isRooted(catalog, parent))
                        .isPresent();
    }

    public boolean changesNothing() {
        return kept.isEmpty()
                && released.isEmpty()
                && put.isEmpty()
                && drafted.isEmpty()
                && removed.isEmpty()
                && doomed.isEmpty()
                && reaped.isEmpty();
    }
}
