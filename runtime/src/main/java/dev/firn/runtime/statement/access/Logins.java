package dev.firn.runtime.statement.access;

import dev.firn.actors.client.Catalogs;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Roles;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlParser;
import dev.firn.runtime.node.AccountDefaults;
import dev.firn.runtime.session.Credential;
import dev.firn.runtime.session.Identity;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Authenticates users for the server and the console. Checking or setting a password takes a few tenths of a second of
 * CPU.
 */
public record Logins(Catalogs catalogs) {

    /**
     * The user's identity under its default role, or a LOGIN_FAILED that does not say what was wrong.
     *
     * @param account none for the first
     */
    public Identity authenticate(@Nullable String account, String login, String password) {
        Catalog catalog = catalogs.current();
        Optional<CatalogObject> user = account(catalog, Objects.requireNonNullElse(account, ""))
                .flatMap(home -> UserKind.withLogin(catalog.unguardedIn(home), login));
        Optional<Definition.User> details = user.map(UserKind::details).filter(found -> !found.disabled());
        String hash = details.map(Definition.User::passwordHash).orElse(null);
        if (!Passwords.matches(password, hash)) {
            throw new SqlException(
                    ErrorCode.LOGIN_FAILED, "Incorrect username or password was specified, or the wrong account.");
        }
        StoredOptions options = details.orElseThrow().options();
        return new Identity(
                Identity.Origin.LOGIN,
                catalog.accountOf(user.orElseThrow()),
                user.orElseThrow().id(),
                new Credential(Objects.requireNonNull(hash)),
                options.get(OptionKey.DEFAULT_ROLE).orElse(Roles.PUBLIC),
                options.has(OptionKey.DEFAULT_SECONDARY_ROLES),
                null);
    }

    /** Whether a login is still valid, according to this node's copy of the catalog. It never blocks. */
    public boolean isValid(Identity identity) {
        return identity.isValidIn(catalogs.known());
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

    /**
     * Drivers write the organization before a hyphen, and an underscore may be a hyphen too. They always send a name, and
     * make one up from the host if they must, so any will do while there is one account.
     */
    private static Optional<String> account(Catalog catalog, String given) {
        if (given.isEmpty() || catalog.objects(ObjectKind.ACCOUNT).size() == 1) {
            return Optional.of(Catalog.ACCOUNT);
        }
        String name = given.toUpperCase(Locale.ROOT)
                .replaceFirst("^" + AccountDefaults.NAME + "[-.]", "")
                .replace('-', '_');
        return catalog.find(Catalog.DEPLOYMENT, ObjectKind.ACCOUNT, name).map(CatalogObject::id);
    }
}
