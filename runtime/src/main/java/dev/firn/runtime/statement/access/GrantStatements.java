package dev.firn.runtime.statement.access;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Shares;
import dev.firn.planner.consent.OwnershipTransfer;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Access;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** GRANT and REVOKE of privileges: finds the objects, and has {@link GrantEditor} change them all at once. */
final class GrantStatements {
    /**
     * Snowflake's privileges and kinds of object that Firn lacks. Setup scripts name them, so they are accepted and
     * ignored.
     */
    private static final Pattern WITHOUT_EFFECT = Pattern.compile("REFERENCE_USAGE|APPLYBUDGET|EVOLVE SCHEMA|APPLY .*"
            + "|ADD SEARCH OPTIMIZATION|BIND SERVICE ENDPOINT|(CREATE )?(PIPE|TAG|SECRET"
            + "|STREAMLIT|NOTEBOOK|MODEL|SERVICE|COMPUTE POOL|DATABASE ROLE|NETWORK RULE|SEMANTIC VIEW"
            + "|CORTEX SEARCH SERVICE|(GIT|IMAGE) REPOSITORY|(EXTERNAL|ICEBERG|EVENT|HYBRID) TABLE|[A-Z ]+ POLICY)S?");

    private interface Edit {
        CatalogObject apply(GrantEditor editor, List<Privilege> privileges, OwnershipTransfer handover);
    }

    private GrantStatements() {}

    static Rows grant(OperationContext context, Access.GrantPrivileges grant) {
        boolean ownership =
                grant.privileges().stream().anyMatch(name -> name.last().equals("OWNERSHIP"));
        if (ownership ? grant.privileges().size() > 1 : grant.current() != Access.CurrentGrants.UNSAID) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "OWNERSHIP is granted by itself, and it alone takes COPY or REVOKE CURRENT GRANTS.",
                    grant.position());
        }
        return change(
                context,
                grant.privileges(),
                grant.on(),
                grant.to(),
                grant.position(),
                (editor, privileges, handover) -> ownership
                        ? editor.transfer(grant.current(), handover)
                        : editor.grant(privileges, grant.withOption()));
    }

    static Rows revoke(OperationContext context, Access.RevokePrivileges revoke) {
        return change(
                context,
                revoke.privileges(),
                revoke.on(),
                revoke.from(),
                revoke.position(),
                (editor, privileges, handover) -> editor.revoke(privileges, revoke.onlyOption(), revoke.cascade()));
    }

    private static Rows change(
            OperationContext context,
            List<Name> named,
            Access.Securable on,
            Access.Grantee to,
            Position position,
            Edit edit) {
        context.commit();
        CatalogObject carrier = Securables.target(context, on);
        CatalogObject grantee = Securables.grantee(context, to, ObjectKind.SHARE);
        Access.OnEach each = on instanceof Access.OnEach all ? all : null;
        if (each != null && WITHOUT_EFFECT.matcher(each.plural()).matches()) {
            context.notice("Firn has no " + each.plural() + ", so this has no effect.");
            return Rows.done();
        }
        ObjectKind kind = each == null ? carrier.kind() : kindWithin(carrier, each, position);
        List<Privilege> grantable =
                (each == null && Shares.isImported(carrier)) || Securables.isUsageDatabase(context, on)
                        ? List.of(Privilege.IMPORTED)
                        : grantee.kind() == ObjectKind.SHARE
                                ? Lists.filter(Privilege.on(kind), List.of(Privilege.USAGE, Privilege.SELECT)::contains)
                                : Privilege.on(kind);
        List<Privilege> privileges = named.isEmpty() ? grantable : privileges(context, named, kind, grantable);
        boolean all = each != null && !each.future();
        List<CatalogObject> objects =
                all ? Securables.within(context.view().lasting(), carrier, kind) : List.of(carrier);
        ObjectKind future = each != null && each.future() ? kind : null;
        context.view().change(false, catalog -> {
            Catalog seen = context.session().identity().view(catalog);
            OwnershipTransfer handover = new OwnershipTransfer(
                    catalog, CatalogEdits.current(catalog, grantee).name());
            Catalog changed = catalog;
            for (CatalogObject object : objects) {
                GrantEditor editor = new GrantEditor(
                        context,
                        seen,
                        CatalogEdits.current(catalog, object),
                        CatalogEdits.current(catalog, grantee),
                        future,
                        position);
                changed = changed.with(edit.apply(editor, privileges, handover));
            }
            return changed;
        });
        return all
                ? Rows.status("Statement executed successfully. " + objects.size() + " objects affected.")
                : Rows.done();
    }

    private static ObjectKind kindWithin(CatalogObject container, Access.OnEach each, Position position) {
        ObjectKind kind =
                ObjectKind.ofPlural(each.plural()).orElseThrow(() -> Securables.unknownKind(each.plural(), position));
        if (kind.holder() != ObjectKind.SCHEMA && kind.holder() != container.kind()) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "A " + container.kind().keyword() + " holds no " + each.plural() + ".",
                    position);
        }
        return kind;
    }

    private static List<Privilege> privileges(
            OperationContext context, List<Name> named, ObjectKind kind, List<Privilege> grantable) {
        List<Privilege> privileges = new ArrayList<>();
        for (Name name : named) {
            Privilege privilege = new Privilege(name.last());
            if (grantable.contains(privilege) || privilege.equals(Privilege.OWNERSHIP)) {
                privileges.add(privilege);
            } else if (WITHOUT_EFFECT.matcher(name.last()).matches()) {
                context.notice(privilege + " has no effect in Firn.");
            } else {
                throw new SqlException(
                        ErrorCode.INVALID_STATEMENT,
                        privilege + " is not a privilege that can be granted here. On this " + kind.keyword()
                                + " there are: "
                                + String.join(
                                        ", ", Lists.map(Lists.plus(grantable, Privilege.OWNERSHIP), Privilege::name))
                                + ".",
                        name.position());
            }
        }
        return privileges;
    }
}
