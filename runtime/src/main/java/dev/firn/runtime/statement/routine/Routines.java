package dev.firn.runtime.statement.routine;

import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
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
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import dev.firn.runtime.statement.ddl.CatalogEdits;
import dev.firn.runtime.statement.ddl.Creation;
import dev.firn.runtime.statement.ddl.DdlText;
import dev.firn.runtime.statement.ddl.KindHandler;
import dev.firn.runtime.statement.ddl.ShowValues;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What functions and procedures share. One catalog object holds all of a name, which their parameters' types tell apart. */
abstract class Routines implements KindHandler {
    abstract Overload declared(Creation creation);

    abstract Routine holding(List<Overload> overloads);

    /** Refuses an overload that has just joined the object. */
    void check(Context context, CatalogObject routine, Overload added) {}

    /** The clauses of its DDL that follow the type of its result. */
    String manner(Overload overload) {
        return "";
    }

    /** What DESCRIBE says of those clauses. */
    void describeManner(Overload overload, Rows.Builder rows) {}

    private String noun() {
        return kind().keyword().toLowerCase(Locale.ROOT);
    }

    @Override
    public Definition define(Context context, Creation creation) {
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
    public void drop(Context context, CatalogObject object, Statement.Drop drop) {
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
    public Rows show(Context context, List<CatalogObject> functions) {
        Rows.Builder rows = Rows.builder("""
                created_on:time name schema_name is_builtin is_aggregate is_ansi
                min_num_arguments:number max_num_arguments:number arguments description catalog_name is_table_function
                language""");
        for (CatalogObject function : functions) {
            for (Overload overload : overloads(function)) {
                rows.add(
                        function.createdOn(),
                        function.name(),
                        ShowValues.schema(context, function),
                        "N",
                        "N",
                        "N",
                        Lists.filter(overload.parameters(), field -> field.defaultSql() == null)
                                .size(),
                        overload.parameters().size(),
                        function.name() + types(overload) + " RETURN " + result(overload),
                        Objects.requireNonNullElse(function.comment(), "user-defined " + noun()),
                        ShowValues.database(context, function),
                        ShowValues.yn(overload.result() == null),
                        "SQL");
            }
        }
        return rows.build();
    }

    @Override
    public Rows describe(Context context, CatalogObject object, Statement.Describe statement) {
        Overload overload = pick(object, statement.name(), statement.signature());
        Rows.Builder rows = Rows.builder("property value")
                .add("signature", declared(overload.parameters()))
                .add("returns", result(overload))
                .add("language", "SQL");
        describeManner(overload, rows);
        return rows.add(
                        "body",
                        context.catalog().rights().showsDefinition(object)
                                ? overload.body().sql()
                                : null)
                .build();
    }

    @Override
    public String ddl(Context context, CatalogObject object, String name) {
        return overloads(object).stream()
                .map(overload -> "create or replace " + (overload.has(Routine.Trait.SECURE) ? "secure " : "")
                        + noun() + " " + name + declared(overload.parameters()) + "\nreturns "
                        + result(overload) + manner(overload) + DdlText.comment(object) + "\nas "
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
