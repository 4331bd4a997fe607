package dev.firn.planner.syntax;

import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement about who may do what. */
public sealed interface Access extends Statement {
    /** A role, a user or a share. */
    record Grantee(ObjectKind kind, Name name) {}

    /** What privileges are on. */
    sealed interface Securable {}

    record OnAccount() implements Securable {}

    /** The kind is in upper case as written, and empty if it was left out. */
    record OnObject(String kind, Name name) implements Securable {}

    /** ALL or FUTURE objects, named by their plural, in a database or a schema. */
    record OnEach(boolean future, String plural, ObjectKind containerKind, Name container) implements Securable {}

    /** What GRANT OWNERSHIP does with the grants that the object has. */
    enum CurrentGrants {
        UNSAID,
        COPY,
        REVOKE
    }

    /** Each privilege is one part, with its words in upper case; there are none for ALL. */
    record GrantPrivileges(
            List<Name> privileges,
            Securable on,
            Grantee to,
            boolean withOption,
            CurrentGrants current,
            Position position)
            implements Access {}

    record RevokePrivileges(
            List<Name> privileges, Securable on, Grantee from, boolean onlyOption, boolean cascade, Position position)
            implements Access {}

    /** GRANT ROLE, or REVOKE ROLE. */
    record Membership(boolean granted, List<Name> roles, Grantee grantee) implements Access {}

    /** A SHOW GRANTS. */
    sealed interface Listing extends Access {}

    record ShowGrantsOn(Securable on, Position position) implements Listing {}

    /** No grantee for the current user. */
    record ShowGrantsTo(boolean future, @Nullable Grantee grantee) implements Listing {}

    record ShowGrantsOf(Grantee granted) implements Listing {}

    record ShowFutureGrantsIn(ObjectKind kind, Name container) implements Listing {}

    /** ALL or NONE. */
    record UseSecondaryRoles(boolean all) implements Access {}
}
