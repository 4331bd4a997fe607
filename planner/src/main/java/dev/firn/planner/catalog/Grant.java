package dev.firn.planner.catalog;

import org.jspecify.annotations.Nullable;

/**
 * One privilege on the object that stores the grant. USAGE on a role is membership of it.
 *
 * @param grantee the id of a role, a share or (on a role) a user
 * @param grantable whether it was given WITH GRANT OPTION
 * @param grantor the id of the role that passed it on by such an option; none if it rests on the owner's authority
 * @param future for a future grant, the kind of the new objects in this schema or database that will get it
 */
public record Grant(
        Privilege privilege,
        String grantee,
        boolean grantable,
        @Nullable String grantor,
        @Nullable ObjectKind future,
        long createdOn) {

    public static Grant of(Privilege privilege, CatalogObject grantee, long createdOn) {
        return new Grant(privilege, grantee.id(), false, null, null, createdOn);
    }

    /** Whether it gives that privilege to that grantee now. A future grant does not. */
    public boolean gives(Privilege wanted, String to) {
        return future == null && privilege.equals(wanted) && grantee.equals(to);
    }
}
