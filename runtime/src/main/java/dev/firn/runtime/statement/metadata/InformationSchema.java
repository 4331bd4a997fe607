package dev.firn.runtime.statement.metadata;

import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.Shares;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Key;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Handlers;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Keys;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.table.TableSizes;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The views of INFORMATION_SCHEMA that describe one database's objects. */
public final class InformationSchema {
    private interface View {
        void fill(Context context, List<CatalogObject> objects, Rows.Builder rows);
    }

    private InformationSchema() {}

    public static void register(Handlers handlers) {
        add(handlers, VirtualTable.DATABASES, InformationSchema::databases);
        add(handlers, VirtualTable.SCHEMATA, InformationSchema::schemata);
        add(handlers, VirtualTable.TABLES, InformationSchema::tables);
        add(handlers, VirtualTable.VIEWS, InformationSchema::views);
        add(handlers, VirtualTable.COLUMNS, InformationSchema::columns);
        add(handlers, VirtualTable.TABLE_CONSTRAINTS, InformationSchema::constraints);
        add(handlers, VirtualTable.SEQUENCES, ObjectViews::sequences);
        add(
                handlers,
                VirtualTable.FUNCTIONS,
                (context, objects, rows) -> ObjectViews.routines(context, only(ObjectKind.FUNCTION, objects), rows));
        add(
                handlers,
                VirtualTable.PROCEDURES,
                (context, objects, rows) -> ObjectViews.routines(context, only(ObjectKind.PROCEDURE, objects), rows));
        add(handlers, VirtualTable.STAGES, ObjectViews::stages);
        add(handlers, VirtualTable.FILE_FORMATS, ObjectViews::fileFormats);
    }

    private static void add(Handlers handlers, VirtualTable table, View view) {
        handlers.virtualTable(table.name(), (context, arguments) -> {
            Rows.Builder rows = new Rows.Builder(table.columns());
            view.fill(context, objects(context, arguments), rows);
            return rows.build();
        });
    }

    /** All in the database that the arguments name, or in the account if they name none. */
    public static List<CatalogObject> objects(Context context, Map<String, Object> arguments) {
        Catalog catalog = context.catalog();
        if (!(arguments.get(VirtualTable.DATABASE_ARGUMENT) instanceof String database)) {
            return Listings.within(catalog, Catalog.ACCOUNT);
        }
        return catalog.find(Catalog.ACCOUNT, ObjectKind.DATABASE, database)
                .map(found -> Listings.within(catalog, found.id()))
                .orElse(List.of());
    }

    private static String yes(boolean yes) {
        return yes ? "YES" : "NO";
    }

    private static List<CatalogObject> only(ObjectKind kind, List<CatalogObject> objects) {
        return Lists.filter(objects, object -> object.kind() == kind);
    }

    private static void databases(Context context, List<CatalogObject> ofOneDatabase, Rows.Builder rows) {
        for (CatalogObject database :
                only(ObjectKind.DATABASE, context.catalog().children(Catalog.ACCOUNT))) {
            rows.add(
                    database.name(),
                    database.owner(),
                    yes(database.isTransient()),
                    database.comment(),
                    database.createdOn(),
                    Retention.inside(context.catalog(), database.id()).days(),
                    Shares.isImported(database) ? "IMPORTED DATABASE" : "STANDARD");
        }
    }

    private static void schemata(Context context, List<CatalogObject> objects, Rows.Builder rows) {
        for (CatalogObject schema : only(ObjectKind.SCHEMA, objects)) {
            rows.add(
                    ShowValues.database(context, schema),
                    schema.name(),
                    schema.owner(),
                    yes(schema.isTransient()),
                    yes(((Definition.Schema) schema.definition()).managesAccess()),
                    Retention.inside(context.catalog(), schema.id()).days(),
                    schema.createdOn(),
                    schema.comment());
        }
    }

    private static void tables(Context context, List<CatalogObject> objects, Rows.Builder rows) {
        Map<String, TableSizes.Size> sizes = TableSizes.of(context, objects);
        for (CatalogObject object : Lists.filter(objects, found -> found.kind().isListedAsTable())) {
            Definition.Stored table = object.definition() instanceof Definition.Stored stored ? stored : null;
            TableSizes.Size size = sizes.get(object.id());
            boolean temporary = context.session().temporaries().holds(object.id());
            rows.add(
                    ShowValues.database(context, object),
                    ShowValues.schema(context, object),
                    object.name(),
                    object.owner(),
                    object.kind() == ObjectKind.MATERIALIZED_VIEW || table == null
                            ? object.kind().keyword()
                            : temporary ? "TEMPORARY TABLE" : "BASE TABLE",
                    yes(object.isTransient()),
                    table == null || table.clusterBy().isEmpty() ? null : ShowValues.clusterBy(table),
                    size == null ? null : size.rows(),
                    size == null ? null : size.bytes(),
                    table == null ? null : table.retention().days(),
                    yes(object.kind() == ObjectKind.TABLE),
                    object.createdOn(),
                    Math.max(object.createdOn(), size == null ? 0 : size.asOf()),
                    object.comment(),
                    yes(temporary),
                    "NO",
                    yes(object.kind() == ObjectKind.DYNAMIC_TABLE));
        }
    }

    private static void views(Context context, List<CatalogObject> objects, Rows.Builder rows) {
        List<CatalogObject> materialized = only(ObjectKind.MATERIALIZED_VIEW, objects);
        Map<String, DynamicTableStatus> statuses =
                context.node().dynamicTables().status(Lists.map(materialized, CatalogObject::id));
        for (CatalogObject view : Lists.concat(only(ObjectKind.VIEW, objects), materialized)) {
            DynamicTableStatus status = statuses.get(view.id());
            Long refreshed = status == null ? null : status.dataTimestamp();
            rows.add(
                    ShowValues.database(context, view),
                    ShowValues.schema(context, view),
                    view.name(),
                    view.owner(),
                    ShowValues.text(context, view),
                    "NONE",
                    "NO",
                    "NO",
                    yes(view.definition().secure()),
                    view.createdOn(),
                    view.comment(),
                    view.kind().keyword(),
                    ShowValues.text(context, view),
                    refreshed,
                    Objects.requireNonNullElse(refreshed, view.createdOn()));
        }
    }

    private static void columns(Context context, List<CatalogObject> objects, Rows.Builder rows) {
        for (CatalogObject table : objects) {
            int place = 0;
            for (Field field : ShowValues.fields(table)) {
                SqlType type = field.type();
                boolean text = type.is(SqlType.Kind.TEXT);
                boolean number = type.is(SqlType.Kind.NUMBER);
                Optional<Definition.Sequence> identity = ShowValues.identity(context, field);
                rows.add(
                        ShowValues.database(context, table),
                        ShowValues.schema(context, table),
                        table.name(),
                        field.name(),
                        ++place,
                        field.defaultSql(),
                        yes(field.nullable()),
                        type.kind(),
                        text ? type.precision() : null,
                        text ? Math.min(4L * type.precision(), SqlType.MAX_TEXT_LENGTH) : null,
                        number ? type.precision() : null,
                        number ? 10 : null,
                        number ? type.scale() : null,
                        type.holdsTimestamp() || type.is(SqlType.Kind.TIME) ? type.precision() : null,
                        yes(identity.isPresent()),
                        identity.map(Definition.Sequence::start).orElse(null),
                        identity.map(Definition.Sequence::increment).orElse(null),
                        field.comment());
            }
        }
    }

    private static void constraints(Context context, List<CatalogObject> objects, Rows.Builder rows) {
        for (CatalogObject table : only(ObjectKind.TABLE, objects)) {
            String database = ShowValues.database(context, table);
            String schema = ShowValues.schema(context, table);
            for (Key.Kind kind : List.of(Key.Kind.PRIMARY, Key.Kind.UNIQUE)) {
                String type = kind == Key.Kind.PRIMARY ? "PRIMARY KEY" : "UNIQUE";
                Keys.all(table, kind)
                        .forEach(key -> rows.add(
                                database,
                                schema,
                                Keys.name(table, kind, key),
                                database,
                                schema,
                                table.name(),
                                type,
                                "NO",
                                table.createdOn()));
            }
        }
    }
}
