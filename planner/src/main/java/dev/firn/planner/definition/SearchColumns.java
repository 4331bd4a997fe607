package dev.firn.planner.definition;

import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.OptionKey.SearchedFields;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Expression;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.ValueOrder;
import java.util.List;
import java.util.stream.Stream;

/** Which columns of a table have search indexes. */
public final class SearchColumns {
    private SearchColumns() {}

    public static SearchedFields searched(Definition.Stored table) {
        return table.options().get(OptionKey.SEARCH_OPTIMIZATION).orElse(SearchedFields.NONE);
    }

    /** The columns that ADD SEARCH OPTIMIZATION named. */
    public static List<Field> declared(Definition.Stored table) {
        SearchedFields searched = searched(table);
        return Lists.filter(
                table.fields(),
                field -> ValueOrder.covers(field.type())
                        && (searched.all() || searched.ids().contains(field.id())));
    }

    /**
     * The declared columns and the clustering keys. Each write is sorted alone, so files' ranges of those keys overlap.
     */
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
