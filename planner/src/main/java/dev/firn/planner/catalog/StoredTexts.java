package dev.firn.planner.catalog;

import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Spelling;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.type.Field;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The SQL that objects keep, to run later. */
public final class StoredTexts {
    private static final Pattern BREAK = Pattern.compile("\\\\[nrt]|\\$\\$");
    private static final Pattern COMMENT = Pattern.compile("(?s)/\\*.*?(?:\\*/|\\z)|(?:--|//)[^\\n]*");

    private StoredTexts() {}

    /** All the SQL that an object stores, joined by line breaks. Empty if it has none. */
    public static String of(CatalogObject object) {
        return parts(object.definition()).collect(Collectors.joining("\n"));
    }

    /**
     * The object's SQL, followed by copies without the escapes, dollar quotes and comments that could hide a name from
     * a search by words.
     */
    public static String searchable(CatalogObject object) {
        String text = of(object);
        String broken = BREAK.matcher(text).replaceAll("\n");
        return Stream.of(text, broken, COMMENT.matcher(broken).replaceAll(" "))
                .distinct()
                .collect(Collectors.joining("\n;\n"));
    }

    private static Stream<String> parts(Definition definition) {
        if (definition instanceof Definition.View view) {
            return Stream.of(view.query().sql());
        } else if (definition instanceof DynamicTableDefinition table) {
            return Stream.of(table.query().sql());
        } else if (definition instanceof Definition.Table table) {
            return defaults(table.fields());
        } else if (definition instanceof Routine routine) {
            return routine.overloads().stream()
                    .flatMap(overload ->
                            Stream.concat(Stream.of(overload.body().sql()), defaults(overload.parameters())));
        }
        return definition instanceof TaskDefinition task
                ? Stream.concat(Stream.of(task.body()), Stream.ofNullable(task.condition()))
                : Stream.empty();
    }

    private static Stream<String> defaults(List<Field> fields) {
        return fields.stream().flatMap(field -> Stream.ofNullable(field.defaultSql()));
    }

    /** Whether its text is statements, and not queries or expressions. */
    public static boolean isBlock(CatalogObject object) {
        return object.kind() == ObjectKind.PROCEDURE || object.definition() instanceof TaskDefinition;
    }

    /** The database and the schema in which the bare names of an object's text are looked up. */
    public static List<String> home(Catalog catalog, CatalogObject object) {
        StoredQuery query = null;
        if (object.definition() instanceof Definition.View view) {
            query = view.query();
        } else if (object.definition() instanceof DynamicTableDefinition table) {
            query = table.query();
        } else if (object.definition() instanceof Routine.SqlFunction function) {
            query = function.overloads().get(0).body();
        }
        return query == null ? catalog.path(object).subList(0, 2) : List.of(query.database(), query.schema());
    }

    /** Throws if another role wrote the object's SQL and the present owner has not approved it. */
    public static void checkApproved(Catalog catalog, CatalogObject object) {
        if (object.provenance().awaitsApproval() && !of(object).isEmpty()) {
            throw new SqlException(
                    ErrorCode.INSUFFICIENT_PRIVILEGES,
                    "Another role wrote the SQL of " + Spelling.identifier(catalog.path(object))
                            + ", which would run with the rights of its present owner, "
                            + Spelling.identifier(object.owner())
                            + ". " + advice(catalog, object));
        }
    }

    /** The sentence that tells the owner how to approve the SQL. */
    public static String advice(Catalog catalog, CatalogObject object) {
        return "After reading it, the owner can run ALTER " + object.kind().keyword() + " "
                + Spelling.identifier(catalog.path(object)) + " SET APPROVED = TRUE.";
    }
}
