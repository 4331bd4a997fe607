package dev.firn.runtime.statement.access;

import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Grant;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Roles;
import dev.firn.planner.catalog.Shares;
import dev.firn.planner.consent.OwnershipTransfer;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Access;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.session.OperationContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Changes what one grantee has on one object, if the session may.
 *
 * @param seen the catalog that is being changed, as the session sees it
 * @param future for a future grant, the kind of the new objects. The object is then their schema or database
 */
record GrantEditor(
        OperationContext context,
        Catalog seen,
        CatalogObject object,
        CatalogObject grantee,
        @Nullable ObjectKind future,
        Position position) {

    CatalogObject grant(List<Privilege> privileges, boolean withOption) {
        if (grantee.kind() == ObjectKind.SHARE) {
            checkShareable(withOption);
        }
        List<Grant> grants = new ArrayList<>(object.grants());
        for (Privilege privilege : privileges) {
            String grantor = grantor(privilege);
            Predicate<Grant> same = held -> isOf(privilege, held) && Objects.equals(held.grantor(), grantor);
            if (grants.stream().noneMatch(same.and(held -> held.grantable() || !withOption))) {
                grants.removeIf(same);
                grants.add(new Grant(privilege, grantee.id(), withOption, grantor, future, context.startedAt()));
            }
        }
        return object.withGrants(grants);
    }

    CatalogObject revoke(List<Privilege> privileges, boolean onlyOption, boolean cascade) {
        if (future == null && privileges.contains(Privilege.OWNERSHIP)) {
            throw invalid("Every object has an owner. Run GRANT OWNERSHIP to give it another.");
        }
        List<Grant> grants = new ArrayList<>(object.grants());
        for (Privilege privilege : privileges) {
            String grantor = grantor(privilege);
            Predicate<Grant> chosen =
                    held -> isOf(privilege, held) && (grantor == null || grantor.equals(held.grantor()));
            if (object.kind() == ObjectKind.ACCOUNT
                    && grants.stream().anyMatch(chosen.and(held -> held.createdOn() == object.createdOn()))) {
                throw invalid(privilege + " is part of the system role " + grantee.name() + ", and cannot be revoked.");
            }
            grants.replaceAll(held -> chosen.test(held)
                    ? new Grant(privilege, held.grantee(), false, held.grantor(), future, held.createdOn())
                    : held);
            grants.removeIf(chosen.and(held -> !onlyOption));
        }
        List<Grant> traceable = traceable(grants);
        if (!cascade && traceable.size() < grants.size()) {
            throw invalid(Name.spell(grantee.name()) + " has passed this on. Add CASCADE to revoke those grants too.");
        }
        return object.withGrants(traceable);
    }

    /** The grants that can still be traced back to the owner through grant options. */
    private static List<Grant> traceable(List<Grant> grants) {
        Set<Grant> traceable = new HashSet<>();
        for (int known = -1; known < traceable.size(); ) {
            known = traceable.size();
            for (Grant grant : grants) {
                String grantor = grant.grantor();
                if (grantor == null
                        || traceable.stream()
                                .anyMatch(base -> base.grantable() && base.gives(grant.privilege(), grantor))) {
                    traceable.add(grant);
                }
            }
        }
        return Lists.filter(grants, traceable::contains);
    }

    CatalogObject transfer(Access.CurrentGrants current, OwnershipTransfer handover) {
        if (grantee.kind() != ObjectKind.ROLE || object.kind() == ObjectKind.ACCOUNT || Roles.isSystem(object)) {
            throw invalid("Only a role can own, and neither an account nor a system role can change its owner.");
        }
        checkNewOwner();
        if (future != null) {
            CatalogObject cleared = object.withGrants(Lists.filter(
                    object.grants(),
                    held -> held.future() != future || !held.privilege().equals(Privilege.OWNERSHIP)));
            return new GrantEditor(context, seen, cleared, grantee, future, position)
                    .grant(List.of(Privilege.OWNERSHIP), false);
        }
        Securables.checkAuthority(seen, object, position);
        List<Grant> kept = Lists.filter(object.grants(), held -> held.future() != null);
        boolean hasGrants = kept.size() < object.grants().size() && object.kind() != ObjectKind.ROLE;
        if (hasGrants
                && current == Access.CurrentGrants.UNSAID
                && !object.owner().equals(grantee.name())) {
            throw invalid(Name.spell(seen.path(object))
                    + " has grants. Add COPY CURRENT GRANTS to keep them, or REVOKE CURRENT GRANTS.");
        }
        return handover.granted(object.withGrants(current == Access.CurrentGrants.REVOKE ? kept : object.grants()));
    }

    /** Stored SQL runs as its owner, so giving an object to a stronger role would be a way to act as that role. */
    private void checkNewOwner() {
        if (!context.session().identity().availableRoles(seen).containsKey(grantee.name())) {
            Names.check(seen, Privilege.MANAGE_GRANTS, position);
        }
    }

    private boolean isOf(Privilege privilege, Grant held) {
        return held.privilege().equals(privilege) && held.grantee().equals(grantee.id()) && held.future() == future;
    }

    /** Null if the session may grant as the owner. Otherwise the id of its role that has the grant option. */
    private @Nullable String grantor(Privilege privilege) {
        if (future != null && !Securables.managesAccess(object)) {
            // Such a grant reaches objects that others will own.
            Names.check(seen, Privilege.MANAGE_GRANTS, position);
        }
        if (seen.rights().isForeign(object) || (future != null && Shares.isImported(object))) {
            throw invalid("What a share holds is granted whole: GRANT IMPORTED PRIVILEGES ON DATABASE.");
        }
        if (Securables.hasAuthority(seen, object)) {
            return null;
        }
        Collection<String> roles = seen.viewer().orElseThrow().roles().values();
        Optional<String> holder = Lists.find(
                roles,
                role -> grantee.kind() == ObjectKind.ROLE
                        && future == null
                        && Securables.manager(seen, object).isEmpty()
                        && object.grants().stream().anyMatch(held -> held.grantable() && held.gives(privilege, role)));
        if (holder.isEmpty()) {
            Securables.checkAuthority(seen, object, position);
        }
        return holder.orElseThrow();
    }

    private void checkShareable(boolean withOption) {
        Securables.checkAuthority(seen, grantee, position);
        boolean shareable = object.definition() instanceof Definition.Stored
                || (object.kind() == ObjectKind.VIEW && object.definition().secure())
                || object.kind() == ObjectKind.SCHEMA
                || (object.kind() == ObjectKind.DATABASE && !Shares.isImported(object));
        if (!shareable || withOption || future != null) {
            throw invalid("A share takes USAGE on a database of this account and its schemas, and SELECT on the tables,"
                    + " dynamic tables, materialized views and SECURE views that are there now, without GRANT OPTION.");
        }
        Optional<String> shared = Shares.database(seen, grantee).map(CatalogObject::name);
        boolean first = shared.isEmpty() && object.kind() == ObjectKind.DATABASE;
        if (!first && !shared.equals(Optional.of(seen.path(object).get(0)))) {
            throw invalid(shared.map(
                            name -> "A share holds objects of one database, and this one has " + Name.spell(name) + ".")
                    .orElse("Grant USAGE on the database to the share first."));
        }
    }

    private SqlException invalid(String message) {
        return new SqlException(ErrorCode.INVALID_STATEMENT, message, position);
    }
}
