package dev.firn.runtime.object;

import dev.firn.planner.bind.Binder;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.Definition.SqlFunction;
import dev.firn.planner.catalog.Definition.SqlFunction.Overload;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Create;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.ddl.Cells;
import dev.firn.runtime.ddl.Changes;
import dev.firn.runtime.ddl.Creation;
import dev.firn.runtime.ddl.DdlText;
import dev.firn.runtime.ddl.KindHandler;
import dev.firn.runtime.session.Context;
import dev.firn.runtime.session.Rows;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Functions written in SQL. One catalog object holds all of a name, which their parameters' types tell apart. */
public final class SqlFunctions implements KindHandler {
    @Override
    public ObjectKind kind() {
        return ObjectKind.FUNCTION;
    }

    @Override
    public Definition define(Context context, Creation creation) {
        Create statement = creation.statement();
        Create.SqlFunction body = (Create.SqlFunction) statement.body();
        Overload added = new Overload(body.parameters(), body.result(), body.columns(), creation.stored(body.body()));
        List<Overload> existing =
                creation.altered().map(SqlFunctions::overloads).orElse(List.of());
        List<Overload> same = matching(existing, Lists.map(body.parameters(), Field::type));
        if (!same.isEmpty() && statement.mode() == Create.Mode.IF_NOT_EXISTS) {
            return new SqlFunction(existing);
        }
        if (!same.isEmpty() && statement.mode() == Create.Mode.NEW) {
            throw new SqlException(
                    ErrorCode.ALREADY_EXISTS,
                    "Function " + statement.name() + types(added) + " already exists.",
                    statement.name().position());
        }
        SqlFunction function = new SqlFunction(Lists.plus(Lists.minus(existing, same), added));
        // Checked beside itself, so that a body which calls its own name is caught now.
        Binder.of(context.catalog().with(creation.object(function)), added.body())
                .check(added);
        return function;
    }

    @Override
    public void drop(Context context, CatalogObject object, Statement.Drop drop) {
        if (drop.ifExists()
                && drop.signature() != null
                && matching(overloads(object), drop.signature()).isEmpty()) {
            return;
        }
        Changes.around(context, object, (catalog, current) -> {
            List<Overload> left =
                    Lists.minus(overloads(current), List.of(pick(current, drop.name(), drop.signature())));
            return left.isEmpty() ? catalog.without(current.id()) : catalog.with(current.with(new SqlFunction(left)));
        });
    }

    private static List<Overload> overloads(CatalogObject function) {
        return ((SqlFunction) function.definition()).overloads();
    }

    /** Lengths, precisions and scales do not tell functions apart. */
    private static List<Overload> matching(List<Overload> overloads, List<SqlType> signature) {
        return Lists.filter(
                overloads,
                overload -> Lists.map(
                                overload.parameters(), field -> field.type().kind())
                        .equals(Lists.map(signature, SqlType::kind)));
    }

    private static Overload pick(CatalogObject function, Name name, @Nullable List<SqlType> signature) {
        List<Overload> found = signature == null ? overloads(function) : matching(overloads(function), signature);
        if (found.size() != 1) {
            throw new SqlException(
                    ErrorCode.NOT_FOUND,
                    "Name the function with the types of its parameters, as one of: "
                            + String.join(", ", Lists.map(overloads(function), overload -> name + types(overload)))
                            + ".",
                    name.position());
        }
        return found.get(0);
    }

    @Override
    public Rows show(Context context, List<CatalogObject> functions) {
        Rows.Builder rows = Rows.builder("""
                created_on:time name schema_name is_builtin is_aggregate min_num_arguments:number max_num_arguments:number
                arguments description catalog_name is_table_function language""");
        for (CatalogObject function : functions) {
            for (Overload overload : overloads(function)) {
                rows.add(
                        function.createdOn(),
                        function.name(),
                        Cells.schema(context, function),
                        "N",
                        "N",
                        Lists.filter(overload.parameters(), field -> field.defaultSql() == null)
                                .size(),
                        overload.parameters().size(),
                        function.name() + types(overload) + " RETURN " + result(overload),
                        Objects.requireNonNullElse(function.comment(), "user-defined function"),
                        Cells.database(context, function),
                        Cells.yn(overload.result() == null),
                        "SQL");
            }
        }
        return rows.build();
    }

    @Override
    public Rows describe(Context context, CatalogObject object, Statement.Describe statement) {
        Overload overload = pick(object, statement.name(), statement.signature());
        return Rows.builder("property value")
                .add("signature", declared(overload.parameters()))
                .add("returns", result(overload))
                .add("language", "SQL")
                .add("body", overload.body().sql())
                .build();
    }

    @Override
    public String ddl(Context context, CatalogObject object, String name) {
        return overloads(object).stream()
                .map(overload -> "create or replace function " + name + declared(overload.parameters()) + "\nreturns "
                        + result(overload) + DdlText.comment(object) + "\nas "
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
