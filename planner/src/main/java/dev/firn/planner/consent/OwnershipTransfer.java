package dev.firn.planner.consent;

import dev.firn.planner.bind.Binder;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Provenance;
import dev.firn.planner.catalog.Roles;
import dev.firn.planner.catalog.StoredTexts;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.catalog.Viewer;
import dev.firn.planner.error.SqlException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives objects, or copies of them, to another role. Their stored SQL then awaits that role's approval, unless it could
 * do nothing more with the new owner's rights than with the old one's.
 */
public final class OwnershipTransfer {
    private final Catalog catalog;
    private final String newOwner;
    private final Map<String, Catalog> byOwner = new HashMap<>();

    /** The catalog is the one before the change. Its viewer is ignored. */
    public OwnershipTransfer(Catalog catalog, String newOwner) {
        this.catalog = catalog.unguardedIn(catalog.account());
        this.newOwner = newOwner;
    }

    /** For an object that comes to the new owner as a side effect, as of DROP ROLE or a future grant. */
    public CatalogObject passed(CatalogObject object) {
        return owned(object, provenanceOfCopy(object));
    }

    /**
     * For GRANT OWNERSHIP. Only a role that covers the new owner can run it, so it counts as approval, provided that no
     * other role has a grant on the object.
     */
    public CatalogObject granted(CatalogObject object) {
        return owned(
                object,
                object.grants().isEmpty() ? object.provenance() : provenanceAfter(object, () -> beforeGrants(object)));
    }

    /** For a copy whose names keep their meaning. */
    public Provenance provenanceOfCopy(CatalogObject source) {
        return provenanceAfter(source, () -> catalog);
    }

    /** For a clone of one object, or a table LIKE another. A table's defaults then look up names from the new schema. */
    public Provenance provenanceOfCopy(CatalogObject source, String parent) {
        Provenance inPlace = provenanceOfCopy(source);
        if (source.kind() != ObjectKind.TABLE || inPlace.awaitsApproval()) {
            return inPlace;
        }
        // No role of this account stands for the owner of a shared table.
        CatalogObject author =
                catalog.accountOf(source).equals(catalog.account()) ? source : source.ownedBy(Roles.PUBLIC);
        return provenanceOfCopy(author.named(parent, source.name()));
    }

    private CatalogObject owned(CatalogObject object, Provenance provenance) {
        if (object.owner().equals(newOwner)) {
            return object;
        }
        CatalogObject passed = object.ownedBy(newOwner).with(provenance.takenFrom(idOfOwner(object)));
        return object.definition() instanceof TaskDefinition task
                ? passed.with(task.suspended(task.state().since(), "GRANT_OWNERSHIP"))
                : passed;
    }

    private @Nullable String idOfOwner(CatalogObject object) {
        return catalog.find(catalog.account(), ObjectKind.ROLE, object.owner())
                .map(CatalogObject::id)
                .orElse(null);
    }

    private Provenance provenanceAfter(CatalogObject object, Supplier<Catalog> visible) {
        if (StoredTexts.of(object).isEmpty()) {
            return object.provenance();
        }
        Viewer owner = Viewer.of(catalog, catalog.accountOf(object), object.owner());
        boolean sameAccount = owner.account().equals(catalog.account());
        boolean gainsNothing = (sameAccount && catalog.seenBy(owner).rights().covers(newOwner))
                || (catalog.byId(object.parent()).isPresent()
                        && onlyReads(visible.get().seenBy(owner), object));
        return gainsNothing ? object.provenance() : object.provenance().awaitingApproval(true);
    }

    /**
     * Whether the SQL is a query that gives the same rows to any owner. One that reads metadata or a secure view may
     * not.
     */
    private static boolean onlyReads(Catalog owners, CatalogObject object) {
        if (StoredTexts.isBlock(object)) {
            return false;
        }
        try {
            return !Binder.dependsOnRole(owners, object);
        } catch (SqlException notAllowed) {
            return false;
        }
    }

    /**
     * The catalog as if the old owner still had what it has already given to the new one. Tables are often transferred
     * before their views.
     */
    private Catalog beforeGrants(CatalogObject object) {
        String id = idOfOwner(object);
        return byOwner.computeIfAbsent(
                object.owner(),
                owner -> catalog.withEach(
                        catalog.account(),
                        other -> other.owner().equals(newOwner)
                                        && id != null
                                        && id.equals(other.provenance().formerOwner())
                                ? other.ownedBy(owner)
                                : other));
    }
}
