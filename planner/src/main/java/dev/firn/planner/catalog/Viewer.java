package dev.firn.planner.catalog;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The role and user for whom a catalog is filtered.
 *
 * @param account the id of the account
 * @param role the name of the role that owns what the viewer creates
 * @param roles the id of each role whose privileges count, by its name
 * @param user the id of the user; none when an object's stored text acts for its owner
 */
public record Viewer(
        String account,
        String role,
        Map<String, String> roles,
        @Nullable String user) {

    /** A role by itself, with all that it inherits. */
    public static Viewer of(Catalog catalog, String account, String role) {
        return new Viewer(account, role, new Roles(catalog, account).inheritedBy(List.of(role)), null);
    }
}
