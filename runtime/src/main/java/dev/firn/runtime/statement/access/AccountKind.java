package dev.firn.runtime.statement.access;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.node.AccountDefaults;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.ddl.StatementOptions;
import java.util.List;

/** Accounts: each has its own users, roles, warehouses and databases, and sees another's only through a share. */
final class AccountKind implements KindHandler {

    /** The account that a statement names, with or without its organization. Any account may be named. */
    static CatalogObject named(OperationContext context, Name name) {
        return context.view()
                .unguarded()
                .find(Catalog.DEPLOYMENT, ObjectKind.ACCOUNT, name.last())
                .filter(account ->
                        name.qualifier().isEmpty() || name.qualifier().equals(List.of(AccountDefaults.NAME)))
                .orElseThrow(() -> new SqlException(
                        ErrorCode.NOT_FOUND,
                        "Account '" + name + "' does not exist in this deployment.",
                        name.position()));
    }

    @Override
    public Definition define(OperationContext context, Creation creation) {
        Name name = creation.statement().name();
        if (creation.statement().mode() == Create.Mode.OR_REPLACE) {
            throw new SqlException(
                    ErrorCode.UNSUPPORTED, "An account cannot be replaced. Run DROP ACCOUNT first.", name.position());
        }
        checkName(name);
        StatementOptions options = creation.options();
        Option administrator = required(options, "ADMIN_NAME", name);
        String hash = UserKind.hash(required(options, "ADMIN_PASSWORD", name)).orElse(null);
        options.requireOnly("MUST_CHANGE_PASSWORD", "FALSE");
        options.ignore(
                List.of("EMAIL", "FIRST_NAME", "LAST_NAME", "EDITION", "REGION", "REGION_GROUP", "ADMIN_USER_TYPE"));
        Definition.Account account = new Definition.Account();
        List<CatalogObject> furnished = AccountDefaults.furnished(
                creation.object(account), UserKind.name(administrator, 1).last(), hash);
        furnished.forEach(creation::addWhole);
        return account;
    }

    /** A driver sends the name as part of a host name, and in any case. */
    static void checkName(Name name) {
        if (!name.last().matches("[A-Z][A-Z0-9_]*")) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT,
                    "An account's name starts with a letter, and has only letters, digits and underscores.",
                    name.position());
        }
    }

    private static Option required(StatementOptions options, String option, Name account) {
        return options.take(option)
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_OPTION, "CREATE ACCOUNT needs " + option + ".", account.position()));
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> accounts) {
        return new Columns<CatalogObject>()
                .text("organization_name", account -> AccountDefaults.NAME)
                .text("account_name", CatalogObject::name)
                .time("created_on", CatalogObject::createdOn)
                .text("comment", ShowValues::comment)
                .text("is_org_admin", account -> account.id().equals(Catalog.ACCOUNT))
                .rows(accounts);
    }

    @Override
    public String ddl(OperationContext context, CatalogObject account, String name) {
        throw new SqlException(ErrorCode.UNSUPPORTED, "GET_DDL of an account is not supported. Ask for each database.");
    }
}
