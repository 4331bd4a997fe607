package dev.firn.runtime.statement.database;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.Rights;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.Kinds;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.ddl.StatementOptions;
import dev.firn.runtime.statement.ddl.StorageOptions;
import java.util.List;
import java.util.Optional;

/** Schemas. */
public final class SchemaKind extends Containers {
    public SchemaKind(Kinds kinds) {
        super(kinds);
    }

    @Override
    public Definition define(OperationContext context, Creation creation) {
        Definition.Schema schema = schema(creation.options(), creation.inheritedOptions());
        creation.altered().ifPresent(old -> checkManager(context, old, schema));
        return schema;
    }

    @Override
    public Definition configure(OperationContext context, CatalogObject object, StatementOptions options) {
        Definition.Schema schema = schema(options, object.storageOptions());
        checkManager(context, object, schema);
        return schema;
    }

    /** Managed access lets the schema's owner grant itself all that the schema holds. */
    private static void checkManager(OperationContext context, CatalogObject old, Definition.Schema changed) {
        Rights rights = context.catalog().rights();
        if (changed.managesAccess()
                && !((Definition.Schema) old.definition()).managesAccess()
                && !context.view().unguarded().children(old.id()).stream()
                        .allMatch(held -> rights.covers(held.owner()))) {
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    "Insufficient privileges to enable managed access on "
                            + context.names().qualified(old)
                            + ", which holds objects of other roles. Use a role that has their owners, or MANAGE GRANTS.");
        }
    }

    private static Definition.Schema schema(StatementOptions given, StoredOptions current) {
        return new Definition.Schema(
                given.apply(StorageOptions.inheritable(given, current), OptionKey.MANAGED_ACCESS, Option::flag));
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> schemas) {
        return new Columns<CatalogObject>()
                .time("created_on", CatalogObject::createdOn)
                .text("name", CatalogObject::name)
                .text("is_default", schema -> "N")
                .text(
                        "is_current",
                        schema -> ShowValues.yn(context.view().currentSchema().equals(Optional.of(schema))))
                .text("database_name", schema -> ShowValues.database(context, schema))
                .text("owner", CatalogObject::owner)
                .text("comment", ShowValues::comment)
                .text("options", Containers::shownOptions)
                .text(
                        "retention_time",
                        schema ->
                                Retention.inside(context.catalog(), schema.id()).days())
                .rows(schemas);
    }
}
