package dev.firn.runtime.statement.metadata;

import com.google.common.base.Strings;
import dev.firn.actors.node.Node;
import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.Shares;
import dev.firn.planner.catalog.VirtualTable;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Key;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.Columns.Accessor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Keys;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.table.TableSizes.Size;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The views of INFORMATION_SCHEMA that describe one database's objects. */
public final class InformationSchema {
    /** A view's columns, and how its rows are made from the objects in scope. */
    public record View<R>(Columns<R> columns, RowMaker<R> rows) {
        Rows read(Node node, OperationContext context, Map<String, Object> arguments) {
            return columns.rows(rows.of(node, context, objects(context, arguments)));
        }
    }

    @FunctionalInterface
    interface RowMaker<R> {
        List<R> of(Node node, OperationContext context, List<CatalogObject> objects);
    }

    private InformationSchema() {}

    public static void register(Node node, QueryExecutor queries) {
        for (VirtualTable table : VirtualTable.values()) {
            if (table.parameters().isEmpty()) {
                queries.functions()
                        .virtualTable(table, (context, arguments) -> view(table).read(node, context, arguments));
            }
        }
    }

    public static View<?> view(VirtualTable table) {
        return switch (table) {
            case DATABASES -> databases();
            case SCHEMATA -> schemata();
            case TABLES -> tables();
            case VIEWS -> views();
            case COLUMNS -> columns();
            case TABLE_CONSTRAINTS -> constraints();
            case SEQUENCES -> ObjectViews.sequences();
            case FUNCTIONS -> ObjectViews.routines(ObjectKind.FUNCTION);
            case PROCEDURES -> ObjectViews.routines(ObjectKind.PROCEDURE);
            case STAGES -> ObjectViews.stages();
            case FILE_FORMATS -> ObjectViews.fileFormats();
            default -> throw new IllegalArgumentException(table + " does not list the objects of a database");
        };
    }

    /** All in the database that the arguments name, or in the account if they name none. */
    public static List<CatalogObject> objects(OperationContext context, Map<String, Object> arguments) {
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

    private static List<Listed<Retention>> containers(
            OperationContext context, ObjectKind kind, List<CatalogObject> objects) {
        return Listed.each(
                context,
                objects,
                object ->
                        object.kind() == kind ? List.of(Retention.inside(context.catalog(), object.id())) : List.of());
    }

    private static View<Listed<Retention>> databases() {
        Columns<Listed<Retention>> columns = new Columns<Listed<Retention>>()
                .text("DATABASE_NAME", row -> row.object().name())
                .text("DATABASE_OWNER", row -> row.object().owner())
                .text("IS_TRANSIENT", row -> yes(row.object().isTransient()))
                .text("COMMENT", row -> row.object().comment())
                .time("CREATED", row -> row.object().createdOn())
                .integer("RETENTION_TIME", row -> row.detail().days())
                .text("TYPE", row -> Shares.isImported(row.object()) ? "IMPORTED DATABASE" : "STANDARD");
        return new View<>(
                columns,
                (node, context, ofOneDatabase) -> containers(
                        context, ObjectKind.DATABASE, context.catalog().children(Catalog.ACCOUNT)));
    }

    private static View<Listed<Retention>> schemata() {
        Columns<Listed<Retention>> columns = new Columns<Listed<Retention>>()
                .text("CATALOG_NAME", Listed::database)
                .text("SCHEMA_NAME", row -> row.object().name())
                .text("SCHEMA_OWNER", row -> row.object().owner())
                .text("IS_TRANSIENT", row -> yes(row.object().isTransient()))
                .text(
                        "IS_MANAGED_ACCESS",
                        row -> yes(row.object().storageOptions().has(OptionKey.MANAGED_ACCESS)))
                .integer("RETENTION_TIME", row -> row.detail().days())
                .time("CREATED", row -> row.object().createdOn())
                .text("COMMENT", row -> row.object().comment());
        return new View<>(columns, (node, context, objects) -> containers(context, ObjectKind.SCHEMA, objects));
    }

    private static View<Listed<Optional<Size>>> tables() {
        Columns<Listed<Optional<Size>>> columns = Listed.<Optional<Size>>names("TABLE")
                .text("TABLE_OWNER", row -> row.object().owner())
                .text("TABLE_TYPE", InformationSchema::tableType)
                .text("IS_TRANSIENT", row -> yes(row.object().isTransient()))
                .text("CLUSTERING_KEY", row -> Strings.emptyToNull(row.clusterBy()))
                .integer("ROW_COUNT", row -> row.detail().map(Size::rows).orElse(null))
                .integer("BYTES", row -> row.detail().map(Size::bytes).orElse(null))
                .integer("RETENTION_TIME", Listed::retentionDays)
                .text("IS_INSERTABLE_INTO", row -> yes(row.object().kind() == ObjectKind.TABLE))
                .time("CREATED", row -> row.object().createdOn())
                .time(
                        "LAST_ALTERED",
                        row -> Math.max(
                                row.object().createdOn(),
                                row.detail().map(Size::asOf).orElse(0L)))
                .text("COMMENT", row -> row.object().comment())
                .text("IS_TEMPORARY", row -> yes(row.isTemporary()))
                .text("IS_ICEBERG", row -> "NO")
                .text("IS_DYNAMIC", row -> yes(row.object().kind() == ObjectKind.DYNAMIC_TABLE));
        return new View<>(columns, Listed::withSizes);
    }

    private static String tableType(Listed<?> row) {
        ObjectKind kind = row.object().kind();
        if (kind != ObjectKind.TABLE && kind != ObjectKind.DYNAMIC_TABLE) {
            return kind.keyword();
        }
        return row.isTemporary() ? "TEMPORARY TABLE" : "BASE TABLE";
    }

    /** A row's detail is the data timestamp of a materialized view. */
    private static View<Listed<Optional<Long>>> views() {
        Columns<Listed<Optional<Long>>> columns = Listed.<Optional<Long>>names("TABLE")
                .text("TABLE_OWNER", row -> row.object().owner())
                .text("VIEW_DEFINITION", row -> ShowValues.text(row.context(), row.object()))
                .text("CHECK_OPTION", row -> "NONE")
                .text("IS_UPDATABLE", row -> "NO")
                .text("INSERTABLE_INTO", row -> "NO")
                .text("IS_SECURE", row -> yes(row.object().definition().secure()))
                .time("CREATED", row -> row.object().createdOn())
                .text("COMMENT", row -> row.object().comment())
                .text("TABLE_TYPE", row -> row.object().kind().keyword())
                .text("TEXT", row -> ShowValues.text(row.context(), row.object()))
                .time("REFRESHED_ON", row -> row.detail().orElse(null))
                .time("LAST_ALTERED", row -> row.detail().orElse(row.object().createdOn()));
        return new View<>(columns, (node, context, objects) -> {
            List<CatalogObject> materialized =
                    Lists.filter(objects, view -> view.kind() == ObjectKind.MATERIALIZED_VIEW);
            Map<String, DynamicTableStatus> statuses =
                    node.dynamicTables().status(Lists.map(materialized, CatalogObject::id));
            return Listed.each(
                    context,
                    Lists.concat(Lists.filter(objects, view -> view.kind() == ObjectKind.VIEW), materialized),
                    view -> List.of(
                            Optional.ofNullable(statuses.get(view.id())).map(DynamicTableStatus::dataTimestamp)));
        });
    }

    private static View<Listed<Field>> columns() {
        Accessor<Listed<Field>, Definition.Sequence> identity =
                row -> ShowValues.identity(row.context(), row.detail()).orElse(null);
        Columns<Listed<Field>> columns = Listed.<Field>names("TABLE")
                .text("COLUMN_NAME", row -> row.detail().name())
                .integer(
                        "ORDINAL_POSITION",
                        row -> ShowValues.fields(row.object()).indexOf(row.detail()) + 1)
                .text("COLUMN_DEFAULT", row -> row.detail().defaultSql())
                .text("IS_NULLABLE", row -> yes(row.detail().nullable()))
                .from(row -> row.detail().type(), typeColumns())
                .text("IS_IDENTITY", row -> yes(identity.of(row) != null))
                .integer("IDENTITY_START", identity, Definition.Sequence::start)
                .integer("IDENTITY_INCREMENT", identity, Definition.Sequence::increment)
                .text("COMMENT", row -> row.detail().comment());
        return new View<>(columns, (node, context, objects) -> Listed.each(context, objects, ShowValues::fields));
    }

    private static Columns<SqlType> typeColumns() {
        Accessor<SqlType, Integer> length = type -> type.is(SqlType.Kind.TEXT) ? type.precision() : null;
        Accessor<SqlType, SqlType> number = type -> type.is(SqlType.Kind.NUMBER) ? type : null;
        return new Columns<SqlType>()
                .text("DATA_TYPE", SqlType::kind)
                .integer("CHARACTER_MAXIMUM_LENGTH", length::of)
                .integer("CHARACTER_OCTET_LENGTH", length, most -> Math.min(4L * most, SqlType.MAX_TEXT_LENGTH))
                .integer("NUMERIC_PRECISION", number, SqlType::precision)
                .integer("NUMERIC_PRECISION_RADIX", number, type -> 10)
                .integer("NUMERIC_SCALE", number, SqlType::scale)
                .integer(
                        "DATETIME_PRECISION",
                        type -> type.holdsTimestamp() || type.is(SqlType.Kind.TIME) ? type.precision() : null);
    }

    private static View<Listed<Constraint>> constraints() {
        Columns<Listed<Constraint>> columns = new Columns<Listed<Constraint>>()
                .text("CONSTRAINT_CATALOG", Listed::database)
                .text("CONSTRAINT_SCHEMA", Listed::schema)
                .text("CONSTRAINT_NAME", row -> row.detail().name())
                .text("TABLE_CATALOG", Listed::database)
                .text("TABLE_SCHEMA", Listed::schema)
                .text("TABLE_NAME", row -> row.object().name())
                .text("CONSTRAINT_TYPE", row -> row.detail().kind() == Key.Kind.PRIMARY ? "PRIMARY KEY" : "UNIQUE")
                .text("ENFORCED", row -> "NO")
                .time("CREATED", row -> row.object().createdOn());
        return new View<>(
                columns, (node, context, objects) -> Listed.each(context, objects, InformationSchema::constraintsOf));
    }

    private record Constraint(Key.Kind kind, String name) {}

    private static List<Constraint> constraintsOf(CatalogObject table) {
        return Stream.of(Key.Kind.PRIMARY, Key.Kind.UNIQUE)
                .flatMap(kind ->
                        Keys.all(table, kind).stream().map(key -> new Constraint(kind, Keys.name(table, kind, key))))
                .toList();
    }
}
