package dev.firn.runtime.statement.table;

import dev.firn.planner.bind.BoundQuery;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.Retention;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.definition.Clustering;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.syntax.Alter;
import dev.firn.planner.syntax.ColumnDefinition;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Key;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.query.QueryExecutor;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.Keys;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.ShowValues;
import dev.firn.runtime.statement.ddl.StatementOptions;
import dev.firn.runtime.statement.ddl.StorageOptions;
import dev.firn.runtime.write.TableWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Base tables. */
public record TableKind(Engine engine, QueryExecutor queries, TableWriter writer) implements KindHandler {

    @Override
    public Definition define(OperationContext context, Creation creation) {
        if (creation.statement().body() instanceof Create.TableLike like) {
            return like(context, creation, like);
        }
        if (creation.statement().body() instanceof Create.Template template) {
            List<ColumnDefinition> columns = TableTemplates.columns(queries, context, template.query());
            List<Field> fields =
                    declared(context, creation, columns, Lists.map(columns, DeclaredColumns::declaredType));
            return table(
                    context,
                    creation,
                    fields,
                    List.of(),
                    Clustering.checked(queries.binder(context), template.clusterBy(), fields));
        }
        Create.Table body = (Create.Table) creation.statement().body();
        if (body.query() == null) {
            List<Field> fields = declared(
                    context, creation, body.columns(), Lists.map(body.columns(), DeclaredColumns::declaredType));
            return table(
                    context,
                    creation,
                    fields,
                    body.keys(),
                    Clustering.checked(queries.binder(context), body.clusterBy(), fields));
        }
        BoundQuery query = queries.binder(context).declared(body.query().tree(), body.columns());
        List<Field> fields = body.columns().isEmpty()
                ? query.fields()
                : declared(context, creation, body.columns(), Lists.map(query.fields(), Field::type));
        Definition definition = table(
                context,
                creation,
                fields,
                body.keys(),
                Clustering.checked(queries.binder(context), body.clusterBy(), fields));
        CatalogObject draft = creation.draft(definition);
        Plan rows = queries.binder(context).fit(draft, fields, query.plan());
        return new Succession(engine, queries, writer)
                .load(context, creation, writer.prepare(context, draft, rows))
                .orElseGet(() -> {
                    writer.insert(context, draft, rows);
                    return definition;
                });
    }

    private List<Field> declared(
            OperationContext context, Creation creation, List<ColumnDefinition> columns, List<SqlType> types) {
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            DeclaredColumns.checkRoom(fields, columns.get(i).name());
            fields.add(DeclaredColumns.field(
                    queries, context, creation.id(), i + 1, columns.get(i), types.get(i), creation::addPart));
        }
        return fields;
    }

    /** The same columns, defaults and clustering; AUTOINCREMENT starts afresh. */
    private Definition like(OperationContext context, Creation creation, Create.TableLike like) {
        CatalogObject source = context.names().requireAny(ObjectKind.TABLE, like.source());
        if (source.kind() == ObjectKind.STREAM) {
            throw new SqlException(
                    ErrorCode.WRONG_OBJECT_TYPE,
                    like.source() + " is a stream. Name its table after LIKE.",
                    like.source().position());
        }
        if (source.kind() == ObjectKind.TABLE) {
            creation.copyTextOf(source);
        }
        List<Field> fields = new ArrayList<>();
        for (Field field : ShowValues.fields(source)) {
            int id = fields.size() + 1;
            String sequence = ShowValues.identity(context, field)
                    .map(numbering ->
                            DeclaredColumns.numbering(context, creation.id(), id, numbering, creation::addPart))
                    .orElse(null);
            fields.add(new Field(
                    id, field.name(), field.type(), field.nullable(), field.defaultSql(), sequence, field.comment()));
        }
        List<String> clusterBy = like.clusterBy().isEmpty() && source.definition() instanceof Definition.Stored stored
                ? stored.clusterBy()
                : Clustering.checked(queries.binder(context), like.clusterBy(), fields);
        return table(context, creation, fields, List.of(), clusterBy);
    }

    private static Definition table(
            OperationContext context, Creation creation, List<Field> fields, List<Key> keys, List<String> clusterBy) {
        StoredOptions options =
                Keys.store(keys, fields, creation.statement().name().toString(), creation.inheritedOptions());
        Retention inherited = Retention.inside(context.catalog(), creation.parent());
        return new Definition.Table(
                fields,
                fields.size(),
                clusterBy,
                StorageOptions.retention(creation.options(), inherited, inherited),
                options);
    }

    @Override
    public Definition configure(OperationContext context, CatalogObject object, StatementOptions options) {
        Definition.Table table = (Definition.Table) object.definition();
        Retention retention = StorageOptions.retention(
                options, Retention.inside(context.catalog(), object.parent()), table.retention());
        return new Definition.Table(table.fields(), table.lastFieldId(), table.clusterBy(), retention, table.options());
    }

    @Override
    public Rows alter(OperationContext context, CatalogObject object, Alter statement) {
        return writer.write(context, writes -> {
            new TableAlteration(
                            engine,
                            queries,
                            writer,
                            context,
                            writes,
                            writes.lock(Objects.requireNonNull(statement.name())))
                    .run(statement);
            return Rows.done();
        });
    }

    /** Lists dynamic tables too, as Snowflake does. */
    @Override
    public Rows show(OperationContext context, List<CatalogObject> tables) {
        record Row(CatalogObject object, Definition.Stored table, TableSizes.Size size) {}
        Map<String, TableSizes.Size> sizes = TableSizes.of(engine.node(), context, tables);
        return ShowValues.located(context, Row::object)
                .text("kind", row -> lifetime(context, row.object).orElse("TABLE"))
                .text("comment", row -> ShowValues.comment(row.object))
                .text("cluster_by", row -> ShowValues.clusterBy(row.table))
                .integer("rows", row -> row.size.rows())
                .integer("bytes", row -> row.size.bytes())
                .text("owner", row -> row.object.owner())
                .text("retention_time", row -> row.table.retention().days())
                .text("automatic_clustering", row -> "OFF")
                .text("change_tracking", row -> "ON")
                .text(
                        "search_optimization",
                        row -> row.table.options().has(OptionKey.SEARCH_OPTIMIZATION) ? "ON" : "OFF")
                .text("is_external", row -> "N")
                .text("is_iceberg", row -> "N")
                .text("is_dynamic", row -> ShowValues.yn(row.object.kind() == ObjectKind.DYNAMIC_TABLE))
                .rows(tables.stream()
                        .flatMap(object -> Stream.ofNullable(sizes.get(object.id()))
                                .map(size -> new Row(object, (Definition.Stored) object.definition(), size)))
                        .toList());
    }

    private static Optional<String> lifetime(OperationContext context, CatalogObject table) {
        return context.session().temporaries().holds(table.id())
                ? Optional.of("TEMPORARY")
                : Optional.of("TRANSIENT").filter(word -> table.isTransient());
    }

    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        Definition.Table table = (Definition.Table) object.definition();
        List<String> lines = new ArrayList<>(Lists.map(table.fields(), field -> columnDdl(context, field)));
        for (Key.Kind kind : List.of(Key.Kind.UNIQUE, Key.Kind.PRIMARY)) {
            for (List<Field> key : Keys.all(object, kind)) {
                lines.add((kind == Key.Kind.PRIMARY ? "primary key (" : "unique (")
                        + String.join(", ", Lists.map(key, field -> DdlText.name(field.name()))) + ")");
            }
        }
        return "create or replace "
                + lifetime(context, object).map(word -> word + " ").orElse("") + "TABLE " + name + " "
                + DdlText.lines(lines) + StorageOptions.ddl(table) + DdlText.comment(object) + ";";
    }

    private static String columnDdl(OperationContext context, Field field) {
        return DdlText.name(field.name()) + " " + field.type()
                + (field.nullable() ? "" : " NOT NULL")
                + (field.defaultSql() == null ? "" : " DEFAULT " + field.defaultSql())
                + ShowValues.identity(context, field)
                        .map(sequence ->
                                " autoincrement start " + sequence.start() + " increment " + sequence.increment())
                        .orElse("")
                + DdlText.comment(field);
    }
}
