package dev.firn.runtime.access;

import dev.firn.actors.client.Catalogs;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Roles;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.runtime.node.Account;
import dev.firn.runtime.session.Identity;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a door needs to let a user in. Checking or setting a password takes a few tenths of a second of CPU. */
public final class Logins {
    private final Catalogs catalogs;

    public Logins(Catalogs catalogs) {
        this.catalogs = catalogs;
    }

    /**
     * The user's identity under its default role, or a LOGIN_FAILED that does not say what was wrong.
     *
     * @param account drivers always send one, so a name that no account has means the first
     */
    public Identity authenticate(@Nullable String account, String login, String password) {
        Catalog catalog = catalogs.current();
        String home = account(catalog, Objects.requireNonNullElse(account, ""));
        Optional<CatalogObject> user = UserKind.withLogin(catalog.unguardedIn(home), login);
        Optional<Definition.User> details = user.map(UserKind::details).filter(found -> !found.disabled());
        if (!Passwords.matches(
                password, details.map(Definition.User::passwordHash).orElse(null))) {
            throw new SqlException(ErrorCode.LOGIN_FAILED, "Incorrect username or password was specified.");
        }
        Map<String, String> options = details.orElseThrow().options();
        return new Identity(
                Identity.Origin.LOGIN,
                home,
                user.orElseThrow().id(),
                options.getOrDefault(UserKind.DEFAULT_ROLE, Roles.PUBLIC),
                options.containsKey(UserKind.DEFAULT_SECONDARY_ROLES),
                null);
    }

    /** The identity under the role that a login asks for, which must be one of the user's. */
    public Identity withRole(Identity identity, String role) {
        Set<String> available = identity.availableRoles(catalogs.current()).keySet();
        String name = available.contains(role) ? role : SqlParser.name(role).last();
        if (!available.contains(name)) {
            throw RoleKind.notGranted(name, null);
        }
        return identity.withRole(name);
    }

    /** Whether the first account's ADMIN has no password yet, as in a new data folder. */
    public boolean administratorNeedsPassword() {
        return withoutPassword(catalogs.current()).isPresent();
    }

    /** Gives ADMIN a password unless it has one by now, and says whether it did. */
    public boolean setFirstPassword(String password) {
        String hash = Passwords.hash(password);
        Catalog after = catalogs.update(catalog -> withoutPassword(catalog)
                .map(user -> catalog.with(user.with(
                        new Definition.User(hash, UserKind.details(user).options()))))
                .orElse(catalog));
        return Identity.LOCAL
                .userIn(after)
                .filter(user -> hash.equals(UserKind.details(user).passwordHash()))
                .isPresent();
    }

    private static Optional<CatalogObject> withoutPassword(Catalog catalog) {
        return Identity.LOCAL
                .userIn(catalog)
                .filter(user -> UserKind.details(user).passwordHash() == null);
    }

    /** Drivers write the organization before a hyphen, and an underscore may be a hyphen too. */
    private static String account(Catalog catalog, String given) {
        String name = given.toUpperCase(Locale.ROOT)
                .replaceFirst("^" + Account.NAME + "[-.]", "")
                .replace('-', '_');
        return catalog.find(Catalog.DEPLOYMENT, ObjectKind.ACCOUNT, name)
                .map(CatalogObject::id)
                .orElse(Catalog.ACCOUNT);
    }
}
