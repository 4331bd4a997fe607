package dev.firn.runtime.statement.routine;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Routine;
import dev.firn.planner.catalog.Routine.Overload;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Option;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.session.Columns;
import dev.firn.runtime.session.OperationContext;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.ShowValues;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What functions and procedures share. One catalog object holds all the overloads of a name. */
abstract class Routines implements KindHandler {
    abstract Overload declared(Creation creation);

    abstract Routine holding(List<Overload> overloads);

    /** Refuses an overload that has just joined the object. */
    void check(OperationContext context, CatalogObject routine, Overload added) {}

    /** The clauses of its DDL that follow the type of its result. */
    String clauses(Overload overload) {
        return "";
    }

    /** What DESCRIBE says of those clauses. */
    void describeClauses(Overload overload, Map<String, @Nullable Object> properties) {}

    abstract ObjectKind kind();

    private String noun() {
        return kind().keyword().toLowerCase(Locale.ROOT);
    }

    @Override
    public Definition define(OperationContext context, Creation creation) {
        Create statement = creation.statement();
        Overload added = declared(creation);
        if (creation.options().value("SECURE", Option::flag, false, false)) {
            added = new Overload(
                    added.parameters(),
                    added.result(),
                    added.columns(),
                    added.body(),
                    Lists.plus(added.traits(), Routine.Trait.SECURE));
        }
        List<Overload> existing = creation.altered().map(Routines::overloads).orElse(List.of());
        List<Overload> same = matching(existing, Lists.map(added.parameters(), Field::type));
        if (existing.size() > same.size() || statement.mode() == Create.Mode.IF_NOT_EXISTS) {
            creation.altered().ifPresent(creation::copyTextOf);
        }
        if (!same.isEmpty() && statement.mode() == Create.Mode.IF_NOT_EXISTS) {
            return holding(existing);
        }
        if (!same.isEmpty() && statement.mode() == Create.Mode.NEW) {
            throw new SqlException(
                    ErrorCode.ALREADY_EXISTS,
                    "The " + noun() + " " + statement.name() + types(added) + " already exists.",
                    statement.name().position());
        }
        Definition routine = holding(Lists.plus(Lists.minus(existing, same), added));
        check(context, creation.object(routine), added);
        return routine;
    }

    @Override
    public void drop(OperationContext context, CatalogObject object, Statement.Drop drop) {
        if (drop.ifExists()
                && drop.signature() != null
                && matching(overloads(object), drop.signature()).isEmpty()) {
            return;
        }
        CatalogEdits.around(context, object, (catalog, current) -> {
            List<Overload> left =
                    Lists.minus(overloads(current), List.of(pick(current, drop.name(), drop.signature())));
            return left.isEmpty() ? catalog.without(current.id()) : catalog.with(current.with(holding(left)));
        });
    }

    private static List<Overload> overloads(CatalogObject function) {
        return ((Routine) function.definition()).overloads();
    }

    /** Lengths, precisions and scales do not tell functions apart. */
    private static List<Overload> matching(List<Overload> overloads, List<SqlType> signature) {
        return Lists.filter(
                overloads,
                overload -> Lists.map(
                                overload.parameters(), field -> field.type().kind())
                        .equals(Lists.map(signature, SqlType::kind)));
    }

    private Overload pick(CatalogObject function, Name name, @Nullable List<SqlType> signature) {
        List<Overload> found = signature == null ? overloads(function) : matching(overloads(function), signature);
        if (found.size() != 1) {
            throw new SqlException(
                    ErrorCode.NOT_FOUND,
                    "Name the " + noun() + " with the types of its parameters, as one of: "
                            + String.join(", ", Lists.map(overloads(function), overload -> name + types(overload)))
                            + ".",
                    name.position());
        }
        return found.get(0);
    }

    @Override
    public Rows show(OperationContext context, List<CatalogObject> functions) {
        record Row(CatalogObject routine, Overload overload) {}
        return new Columns<Row>()
                .time("created_on", row -> row.routine.createdOn())
                .text("name", row -> row.routine.name())
                .text("schema_name", row -> ShowValues.schema(context, row.routine))
                .text("is_builtin", row -> "N")
                .text("is_aggregate", row -> "N")
                .text("is_ansi", row -> "N")
                .integer(
                        "min_num_arguments",
                        row -> Lists.filter(row.overload.parameters(), field -> field.defaultSql() == null)
                                .size())
                .integer("max_num_arguments", row -> row.overload.parameters().size())
                .text("arguments", row -> row.routine.name() + types(row.overload) + " RETURN " + result(row.overload))
                .text("description", row -> Objects.requireNonNullElse(row.routine.comment(), "user-defined " + noun()))
                .text("catalog_name", row -> ShowValues.database(context, row.routine))
                .text("is_table_function", row -> ShowValues.yn(row.overload.result() == null))
                .text("language", row -> "SQL")
                .rows(functions.stream()
                        .flatMap(routine -> overloads(routine).stream().map(overload -> new Row(routine, overload)))
                        .toList());
    }

    @Override
    public Rows describe(OperationContext context, CatalogObject object, Statement.Describe statement) {
        Overload overload = pick(object, statement.name(), statement.signature());
        Map<String, @Nullable Object> properties = new LinkedHashMap<>();
        properties.put("signature", declared(overload.parameters()));
        properties.put("returns", result(overload));
        properties.put("language", "SQL");
        describeClauses(overload, properties);
        boolean shown = context.catalog().rights().showsDefinition(object);
        properties.put("body", shown ? overload.body().sql() : null);
        return Rows.properties("value", properties);
    }

    @Override
    public String ddl(OperationContext context, CatalogObject object, String name) {
        return overloads(object).stream()
                .map(overload -> "create or replace " + (overload.has(Routine.Trait.SECURE) ? "secure " : "")
                        + noun() + " " + name + declared(overload.parameters()) + "\nreturns "
                        + result(overload) + clauses(overload) + DdlText.comment(object) + "\nas "
                        + DdlText.quote(overload.body().sql()) + ";")
                .collect(Collectors.joining("\n\n"));
    }

    private static String types(Overload overload) {
        return overload.parameters().stream()
                .map(field -> field.type().toString().replaceFirst("\\(.*", ""))
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private static String result(Overload overload) {
        return overload.result() == null
                ? "TABLE " + declared(overload.columns())
                : overload.result().toString();
    }

    private static String declared(List<Field> fields) {
        return fields.stream()
                .map(field -> DdlText.name(field.name()) + " " + field.type()
                        + (field.defaultSql() == null ? "" : " DEFAULT " + field.defaultSql()))
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
