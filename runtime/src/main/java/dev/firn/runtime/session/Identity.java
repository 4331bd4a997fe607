package dev.firn.runtime.session;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Roles;
import dev.firn.planner.catalog.StoredTexts;
import dev.firn.planner.catalog.Viewer;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.runtime.node.AccountDefaults;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whom a session acts for. It is held against the catalog anew for each statement, so a REVOKE or a DROP USER reaches
 * sessions that are open.
 *
 * @param account the account's id
 * @param user the id of the user who logged in; none for the other origins
 * @param credential how that user logged in
 * @param role the name of the role in use
 * @param secondaryRoles whether the user's other roles count too, except to create
 * @param caller for CURRENT_USER alone: the name of the user who called a procedure that runs as its owner
 */
public record Identity(
        Origin origin,
        String account,
        @Nullable String user,
        @Nullable Credential credential,
        String role,
        boolean secondaryRoles,
        @Nullable String caller) {

    public enum Origin {
        /** The process that has the data folder. It is the user ADMIN, and cannot be locked out. */
        LOCAL,
        LOGIN,
        /** Stored text, running with the rights of its owner. */
        OWNER
    }

    public static final String ENDED =
            "The user of this session was dropped or disabled, or has a new password. Log in again.";

    public static final Identity LOCAL =
            new Identity(Origin.LOCAL, Catalog.ACCOUNT, null, null, Roles.ACCOUNTADMIN, false, null);

    public static Identity ownerOf(Catalog catalog, CatalogObject object) {
        StoredTexts.checkApproved(catalog, object);
        return ofRole(catalog.accountOf(object), object.owner());
    }

    public static Identity ofRole(String account, String role) {
        return new Identity(Origin.OWNER, account, null, null, role, false, null);
    }

    public Identity withRole(String name) {
        return new Identity(origin, account, user, credential, name, secondaryRoles, caller);
    }

    public Identity withSecondaryRoles(boolean all) {
        return new Identity(origin, account, user, credential, role, all, caller);
    }

    Identity calledBy(String name) {
        return new Identity(origin, account, user, credential, role, secondaryRoles, name);
    }

    public Optional<CatalogObject> userIn(Catalog catalog) {
        return origin == Origin.LOCAL
                ? catalog.unguardedIn(account).find(account, ObjectKind.USER, AccountDefaults.USER)
                : Optional.ofNullable(user).flatMap(catalog::byId);
    }

    public String userName(Catalog catalog) {
        return userIn(catalog)
                .map(CatalogObject::name)
                .orElse(origin == Origin.LOCAL ? AccountDefaults.USER : "SYSTEM");
    }

    /** The id of each role that USE ROLE could choose, by its name. */
    public Map<String, String> availableRoles(Catalog catalog) {
        return available(catalog, new Roles(catalog, account));
    }

    private Map<String, String> available(Catalog catalog, Roles roles) {
        List<String> granted = new ArrayList<>();
        userIn(catalog).ifPresent(found -> roles.grantedTo(found.id()).forEach(held -> granted.add(held.name())));
        if (origin != Origin.LOGIN) {
            granted.add(origin == Origin.LOCAL ? Roles.ACCOUNTADMIN : role);
        }
        return roles.inheritedBy(granted);
    }

    /** False once the user who logged in has been dropped or disabled, or another session has changed the password. */
    public boolean isValidIn(Catalog catalog) {
        return credential == null
                || userIn(catalog)
                        .filter(found -> credential.opens((Definition.User) found.definition()))
                        .isPresent();
    }

    /** The catalog as this identity sees it. A role that was dropped or revoked gives way to PUBLIC. */
    public Catalog view(Catalog catalog) {
        if (!isValidIn(catalog)) {
            throw new SqlException(ErrorCode.LOGIN_FAILED, ENDED);
        }
        Roles roles = new Roles(catalog, account);
        Map<String, String> available = available(catalog, roles);
        String current = available.containsKey(role) ? role : Roles.PUBLIC;
        return catalog.seenBy(new Viewer(
                account,
                current,
                secondaryRoles ? available : roles.inheritedBy(List.of(current)),
                userIn(catalog).map(CatalogObject::id).orElse(null)));
    }
}
