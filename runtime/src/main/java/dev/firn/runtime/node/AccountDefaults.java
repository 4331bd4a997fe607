package dev.firn.runtime.node;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Grant;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.catalog.Roles;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a new account starts with. */
public final class AccountDefaults {
    /** The name of the first account, and of the organization that all accounts of a deployment are in. */
    public static final String NAME = "FIRN";

    public static final String DATABASE = "FIRN";
    public static final String SCHEMA = "PUBLIC";

    /** Every database has it, though no catalog holds it. */
    public static final String INFORMATION_SCHEMA = "INFORMATION_SCHEMA";

    public static final String WAREHOUSE = "COMPUTE_WH";
    public static final String ROLE = Roles.ACCOUNTADMIN;
    public static final String USER = "ADMIN";

    private AccountDefaults() {}

    /** Gives a catalog that was never changed its first account. Dropping its objects later is allowed, and lasts. */
    static Catalog furnish(Catalog catalog, long now) {
        if (catalog.version() > 0) {
            return catalog;
        }
        CatalogObject account =
                new CatalogObject(Catalog.ACCOUNT, Catalog.DEPLOYMENT, NAME, now, ROLE, null, new Definition.Account());
        Catalog furnished = catalog;
        for (CatalogObject object : furnished(account, USER, null)) {
            furnished = furnished.with(object);
        }
        return furnished;
    }

    /** A new account with its grants, then its system roles, administrator, database and warehouse. */
    public static List<CatalogObject> furnished(CatalogObject account, String administrator, @Nullable String hash) {
        String id = account.id();
        long now = account.createdOn();
        CatalogObject user = object(
                id,
                administrator,
                now,
                new Definition.User(hash, StoredOptions.NONE.with(OptionKey.DEFAULT_ROLE, ROLE)));
        CatalogObject accountAdmin = role(account, ROLE, "Can do everything in the account.", user);
        CatalogObject securityAdmin = role(account, Roles.SECURITYADMIN, "Manages every grant.", accountAdmin);
        CatalogObject userAdmin = role(account, Roles.USERADMIN, "Creates users and roles.", securityAdmin);
        CatalogObject sysAdmin = role(account, Roles.SYSADMIN, "Creates databases and warehouses.", accountAdmin);
        CatalogObject database = object(id, DATABASE, now, new Definition.Database(StoredOptions.NONE));
        List<CatalogObject> held = new ArrayList<>(List.of(
                user,
                accountAdmin,
                securityAdmin,
                userAdmin,
                sysAdmin,
                role(account, Roles.PUBLIC, "Every user and role has it."),
                openTo(sysAdmin, database),
                openTo(sysAdmin, publicSchema(database.id(), now)),
                openTo(sysAdmin, object(id, WAREHOUSE, now, new Definition.Warehouse(0, StoredOptions.NONE)))));
        List<Grant> grants = new ArrayList<>(List.of(
                Grant.of(Privilege.MANAGE_GRANTS, securityAdmin, now),
                Grant.of(Privilege.create(ObjectKind.USER), userAdmin, now),
                Grant.of(Privilege.create(ObjectKind.ROLE), userAdmin, now),
                Grant.of(Privilege.create(ObjectKind.DATABASE), sysAdmin, now),
                Grant.of(Privilege.create(ObjectKind.WAREHOUSE), sysAdmin, now)));
        if (id.equals(Catalog.ACCOUNT)) {
            CatalogObject orgAdmin = role(account, Roles.ORGADMIN, "Creates and drops accounts.", accountAdmin);
            held.add(orgAdmin);
            grants.add(Grant.of(Privilege.create(ObjectKind.ACCOUNT), orgAdmin, now));
        }
        return Lists.concat(List.of(account.ownedBy(ROLE).withGrants(grants)), held);
    }

    private static CatalogObject role(CatalogObject account, String name, String comment, CatalogObject... members) {
        return object(account.id(), name, account.createdOn(), new Definition.Role())
                .ownedBy("")
                .withComment(comment)
                .withGrants(
                        Lists.map(List.of(members), member -> Grant.of(Privilege.USAGE, member, account.createdOn())));
    }

    private static CatalogObject openTo(CatalogObject role, CatalogObject object) {
        return object.withGrants(
                Lists.map(Privilege.on(object.kind()), privilege -> Grant.of(privilege, role, object.createdOn())));
    }

    public static CatalogObject publicSchema(String database, long now) {
        return object(database, SCHEMA, now, new Definition.Schema(StoredOptions.NONE));
    }

    public static CatalogObject object(String parent, String name, long now, Definition definition) {
        return new CatalogObject(CatalogObject.newId(), parent, name, now, ROLE, null, definition);
    }
}
