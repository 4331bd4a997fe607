package dev.firn.actors.catalog.replica;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.persistence.store.Damage;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Dropped;
import dev.firn.planner.catalog.ObjectKind;
import java.util.Locale;
import java.util.Optional;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;

/**
 * The catalog, with the drafts that are not yet in it and the dropped objects that are not yet purged.
 *
 * @param revision counts every change; the catalog's version counts only those that statements can see
 * @param doomed actors whose object is gone, and whose events and files are still to be deleted
 */
public record CatalogState(
        long revision, Catalog catalog, PMap<String, Unpublished> drafts, PSet<Address<Lifecycle>> doomed) {
    public static final CatalogState EMPTY =
            new CatalogState(0, Catalog.EMPTY, HashTreePMap.empty(), HashTreePSet.empty());

    /** A draft, which lasts no longer than the node that made it. */
    public record Unpublished(CatalogObject object, String node) {}

    /** A published object or a draft. */
    public Optional<CatalogObject> find(String id) {
        return catalog.byId(id).or(() -> Optional.ofNullable(drafts.get(id)).map(Unpublished::object));
    }

    /** The object's qualified name, for people. */
    public String nameOf(String id) {
        return find(id).map(object -> String.join(".", catalog.path(object))).orElse("(dropped)");
    }

    /** The damage, with its owner's name in place of the id if the catalog has it. */
    public Damage named(Damage damage) {
        return Optional.ofNullable(damage.table())
                .flatMap(id -> find(id).map(owner -> "The " + noun(owner) + " " + nameOf(id))
                        .or(() -> catalog.dropped(id)
                                .map(Dropped::object)
                                .map(owner -> "The dropped " + noun(owner) + " " + owner.name())))
                .map(damage::ownedBy)
                .orElse(damage);
    }

    private static String noun(CatalogObject owner) {
        return owner.kind() == ObjectKind.USER
                ? "stage of the user"
                : owner.kind().keyword().toLowerCase(Locale.ROOT);
    }

    public CatalogState apply(long nextRevision, CatalogChange change) {
        Catalog objects = catalog;
        PMap<String, Unpublished> unpublished = drafts;
        PSet<Address<Lifecycle>> gone = doomed.plusAll(change.doomed()).minusAll(change.reaped());
        for (Dropped kept : change.kept()) {
            objects = objects.withDropped(kept);
        }
        for (String id : change.removed()) {
            if (objects.dropped(id).isEmpty()) {
                gone = gone.plusAll(find(id).flatMap(Address::of).stream().toList());
            }
            objects = objects.without(id);
            unpublished = unpublished.minus(id);
        }
        for (CatalogObject object : change.put()) {
            objects = objects.with(object);
            unpublished = unpublished.minus(object.id());
        }
        for (String id : change.released()) {
            if (objects.byId(id).isEmpty()) {
                gone = gone.plusAll(objects.dropped(id).map(Dropped::object).flatMap(Address::of).stream()
                        .toList());
            }
            objects = objects.withoutDropped(id);
        }
        for (Unpublished draft : change.drafted()) {
            unpublished = unpublished.plus(draft.object().id(), draft);
        }
        return new CatalogState(nextRevision, objects.atVersion(change.version()), unpublished, gone);
    }
}
