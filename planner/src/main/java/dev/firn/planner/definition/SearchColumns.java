package dev.firn.planner.definition;

import dev.firn.planner.catalog.Definition;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.ValueOrder;
import java.util.List;
import java.util.stream.Stream;

/** Which columns of a table have search indexes. */
public final class SearchColumns {
    /** The option that holds the ids of the fields, or a star for all that the table has or will have. */
    public static final String OPTION = "SEARCH_OPTIMIZATION";

    public static final String ALL = "*";

    private SearchColumns() {}

    /** Those that ADD SEARCH OPTIMIZATION named. */
    public static List<Field> declared(Definition.Stored table) {
        List<String> ids = List.of(table.options().getOrDefault(OPTION, "").split(",", -1));
        return Lists.filter(
                table.fields(),
                field -> ValueOrder.covers(field.type())
                        && (ids.contains(ALL) || ids.contains(Integer.toString(field.id()))));
    }

    /** Also the columns that are clustering keys: each write is sorted by itself, so the ranges of files overlap. */
    public static List<Field> fields(Definition.Stored table) {
        if (table.clusterBy().isEmpty()) {
            return declared(table);
        }
        List<String> keys = table.clusterBy().stream()
                .map(SqlParser::expression)
                .flatMap(key -> key instanceof Expression.Reference column
                        ? Stream.of(column.name().last())
                        : Stream.empty())
                .toList();
        return Lists.union(
                declared(table),
                Lists.filter(table.fields(), field -> ValueOrder.covers(field.type()) && keys.contains(field.name())));
    }
}
