package dev.firn.planner.catalog;

import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Keeps owners and grants in step when a role, a user or a share is dropped, replaced or renamed. */
public final class Grantees {
    private static final Set<ObjectKind> KINDS = Set.of(ObjectKind.ROLE, ObjectKind.USER, ObjectKind.SHARE);

    private Grantees() {}

    /**
     * The catalog after a change in an account. {@code inherit} gives each object of a dropped role to the heir, the
     * role that dropped it.
     */
    public static Catalog follow(Catalog before, Catalog changed, Viewer heir, UnaryOperator<CatalogObject> inherit) {
        String account = heir.account();
        Set<String> gone = new HashSet<>();
        Set<String> dropped = new HashSet<>();
        Map<String, String> owners = new HashMap<>();
        for (CatalogObject old : before.held(account)) {
            Optional<String> name = changed.byId(old.id()).map(CatalogObject::name);
            if (KINDS.contains(old.kind()) && name.isEmpty()) {
                gone.add(old.id());
            }
            if (old.kind() == ObjectKind.ROLE && !name.equals(Optional.of(old.name()))) {
                name.ifPresentOrElse(renamed -> owners.put(old.name(), renamed), () -> dropped.add(old.name()));
            }
        }
        if (gone.isEmpty() && owners.isEmpty()) {
            return changed;
        }
        UnaryOperator<String> successor =
                role -> gone.contains(role) ? heir.roles().getOrDefault(heir.role(), role) : role;
        return changed.withEach(account, object -> {
            CatalogObject owned = dropped.contains(object.owner())
                    ? inherit.apply(object)
                    : object.ownedBy(owners.getOrDefault(object.owner(), object.owner()));
            return owned.with(owned.provenance().succeeded(successor)).withGrants(without(gone, object.grants()));
        });
    }

    private static List<Grant> without(Set<String> gone, List<Grant> grants) {
        return grants.stream()
                .filter(grant -> !gone.contains(grant.grantee()))
                .map(grant -> gone.contains(grant.grantor())
                        ? new Grant(
                                grant.privilege(), grant.grantee(), grant.grantable(), null, null, grant.createdOn())
                        : grant)
                .toList();
    }

    /** A new object with the future grants of its schema, or if that has none for its kind, of its database. */
    public static CatalogObject withFutureGrants(Catalog catalog, CatalogObject object) {
        List<Grant> waiting = List.of();
        for (Optional<CatalogObject> around = catalog.byId(object.parent());
                around.isPresent() && waiting.isEmpty();
                around = catalog.byId(around.get().parent())) {
            waiting = Lists.filter(around.get().grants(), grant -> grant.future() == object.kind());
        }
        String owner = object.owner();
        List<Grant> grants = new ArrayList<>(object.grants());
        for (Grant grant : waiting) {
            if (grant.privilege().equals(Privilege.OWNERSHIP)) {
                owner = catalog.byId(grant.grantee()).map(CatalogObject::name).orElse(owner);
            } else if (grants.stream().noneMatch(held -> held.gives(grant.privilege(), grant.grantee()))) {
                grants.add(new Grant(
                        grant.privilege(), grant.grantee(), grant.grantable(), null, null, object.createdOn()));
            }
        }
        return object.ownedBy(owner).withGrants(grants);
    }
}
