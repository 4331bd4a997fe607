package dev.firn.runtime.statement.database;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.Shares;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.node.AccountDefaults;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.Kinds;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.ddl.StatementOptions;
import dev.firn.runtime.statement.ddl.StorageOptions;
import java.util.List;
import java.util.Optional;

/** Databases. Each starts with a schema PUBLIC. */
public final class DatabaseKind extends Containers {
    public DatabaseKind(Kinds kinds) {
        super(kinds);
    }

    @Override
    public Definition define(OperationContext context, Creation creation) {
        Optional<Option> share = creation.options().take(Imports.CLAUSE);
        if (share.isPresent()) {
            return Imports.define(context, creation, share.get());
        }
        if (creation.altered().filter(Shares::isImported).isPresent()) {
            throw new SqlException(
                    ErrorCode.INVALID_STATEMENT, "CREATE OR ALTER cannot change an imported database. Use OR REPLACE.");
        }
        if (creation.altered().isEmpty()) {
            creation.addPart(AccountDefaults.publicSchema(creation.id(), context.startedAt()));
        }
        return new Definition.Database(StorageOptions.inheritable(creation.options(), creation.inheritedOptions()));
    }

    @Override
    public Definition configure(OperationContext context, CatalogObject object, StatementOptions options) {
        return new Definition.Database(StorageOptions.inheritable(options, object.storageOptions()));
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> databases) {
        return new Columns<CatalogObject>()
                .time("created_on", CatalogObject::createdOn)
                .text("name", CatalogObject::name)
                .text("is_default", database -> "N")
                .text(
                        "is_current",
                        database ->
                                ShowValues.yn(context.view().currentDatabase().equals(Optional.of(database))))
                .text(
                        "origin",
                        database -> Imports.origin(context.catalog(), database).orElse(""))
                .text("owner", CatalogObject::owner)
                .text("comment", ShowValues::comment)
                .text("options", Containers::shownOptions)
                .text(
                        "retention_time",
                        database -> Retention.inside(context.catalog(), database.id())
                                .days())
                .text("kind", database -> Shares.isImported(database) ? "IMPORTED DATABASE" : "STANDARD")
                .rows(databases);
    }

    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        if (!Shares.isImported(object)) {
            return super.ddl(context, object, name);
        }
        return Imports.origin(context.catalog(), object)
                .map(share ->
                        "create or replace database " + name + " from share " + share + DdlText.comment(object) + ";")
                .orElse("-- The share behind " + name.replace('\n', ' ') + " is no longer offered.");
    }
}
