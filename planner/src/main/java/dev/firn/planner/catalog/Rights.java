package dev.firn.planner.catalog;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one place that decides what a viewer may do, and which objects exist for it. Nothing here depends on a list of
 * kinds: an object without grants is its owner's alone.
 */
public record Rights(Catalog catalog, @Nullable Viewer viewer) {

    /** A privilege that the viewer lacks. */
    public record Lack(Privilege privilege, CatalogObject object) {}

    /** Whether the viewer holds the privilege, and USAGE on the schema and database around the object. */
    public boolean allows(Privilege privilege, CatalogObject object) {
        return lack(privilege, object).isEmpty();
    }

    /** The first privilege that is missing, going from the database down to the object. */
    public Optional<Lack> lack(Privilege privilege, CatalogObject object) {
        return missingOnContainers(object)
                .or(() -> holds(privilege, object) ? Optional.empty() : Optional.of(new Lack(privilege, object)));
    }

    /** Whether the viewer holds a privilege on its own account. */
    public boolean allows(Privilege privilege) {
        return viewer == null
                || catalog.byId(viewer.account())
                        .filter(account -> holds(privilege, account))
                        .isPresent();
    }

    /** Whether it may see and run what concerns every account, such as a statement without a rule of its own. */
    public boolean administersDeployment() {
        return viewer == null
                || (viewer.account().equals(Catalog.ACCOUNT) && viewer.roles().containsKey(Roles.ACCOUNTADMIN));
    }

    /** Whether the viewer <em>covers</em> the role with that name: it has the role, or could grant it to itself. */
    public boolean covers(String role) {
        return viewer == null || viewer.roles().containsKey(role) || allows(Privilege.MANAGE_GRANTS);
    }

    /**
     * Whether the object is visible to the viewer. MANAGE GRANTS makes a whole account visible, but gives no access.
     */
    public boolean sees(CatalogObject object) {
        if (viewer == null) {
            return true;
        } else if (object.kind() == ObjectKind.ACCOUNT) {
            return object.id().equals(viewer.account()) || allows(Privilege.create(ObjectKind.ACCOUNT));
        } else if (isForeign(object)) {
            return allows(Privilege.SELECT, object) || allows(Privilege.USAGE, object);
        }
        return object.kind() == ObjectKind.ROLE
                || object.id().equals(viewer.user())
                || allows(Privilege.MANAGE_GRANTS)
                || (hasAnyPrivilege(viewer, object)
                        && missingOnContainers(object).isEmpty());
    }

    /** The privilege needed to read a visible object's SQL and history. None if seeing the object is enough. */
    public Optional<Privilege> guardOfDefinition(CatalogObject object) {
        if (object.definition().secure() || (object.kind() == ObjectKind.MATERIALIZED_VIEW && isForeign(object))) {
            return Optional.of(Privilege.OWNERSHIP);
        }
        return Optional.of(Privilege.MONITOR)
                .filter(monitor -> object.kind().holder() == ObjectKind.SCHEMA
                        && Privilege.on(object.kind()).contains(monitor));
    }

    public boolean showsDefinition(CatalogObject object) {
        return guardOfDefinition(object)
                .map(privilege -> allows(privilege, object))
                .orElse(true);
    }

    /** Whether the object belongs to another account, so that the viewer can have it only through a share. */
    public boolean isForeign(CatalogObject object) {
        return viewer != null && !catalog.accountOf(object).equals(viewer.account());
    }

    private Optional<Lack> missingOnContainers(CatalogObject object) {
        return catalog.byId(object.parent())
                .filter(parent -> parent.kind() == ObjectKind.SCHEMA || parent.kind() == ObjectKind.DATABASE)
                .flatMap(parent -> lack(Privilege.USAGE, parent));
    }

    private boolean holds(Privilege privilege, CatalogObject object) {
        if (viewer == null) {
            return true;
        } else if (isForeign(object)) {
            return isShared(viewer, privilege, object);
        } else if (Privilege.OF_DEPLOYMENT.contains(privilege)
                && !viewer.account().equals(Catalog.ACCOUNT)) {
            return false;
        } else if (Shares.isImported(object) && !privilege.equals(Privilege.OWNERSHIP)) {
            return (privilege.equals(Privilege.USAGE) || privilege.equals(Privilege.IMPORTED))
                    && hasAnyPrivilege(viewer, object);
        }
        return owns(viewer, object)
                || granted(viewer, object).anyMatch(held -> held.includes(privilege, object))
                || (managesWarehouse(object)
                        && !Set.of(Privilege.OWNERSHIP, Privilege.USAGE).contains(privilege));
    }

    private boolean hasAnyPrivilege(Viewer who, CatalogObject object) {
        return owns(who, object) || granted(who, object).findAny().isPresent() || managesWarehouse(object);
    }

    private boolean managesWarehouse(CatalogObject object) {
        return object.kind() == ObjectKind.WAREHOUSE && allows(Privilege.MANAGE_WAREHOUSES);
    }

    private static boolean owns(Viewer who, CatalogObject object) {
        return who.role().equals(object.owner()) || who.roles().containsKey(object.owner());
    }

    private static Stream<Privilege> granted(Viewer who, CatalogObject object) {
        return object.grants().stream()
                .filter(grant -> grant.future() == null && who.roles().containsValue(grant.grantee()))
                .map(Grant::privilege);
    }

    private boolean isShared(Viewer who, Privilege privilege, CatalogObject object) {
        return Shares.importOf(catalog, who.account(), object)
                .filter(imported -> hasAnyPrivilege(who, imported))
                .flatMap(imported -> Shares.behind(catalog, imported))
                .filter(share -> object.grants().stream().anyMatch(grant -> grant.gives(privilege, share.id())))
                .isPresent();
    }
}
