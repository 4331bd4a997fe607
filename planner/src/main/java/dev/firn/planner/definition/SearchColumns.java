package dev.firn.planner.definition;

import com.google.common.collect.Maps;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.OptionKey.SearchedFields;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.ValueOrder;
import java.util.List;
import java.util.Map;

/** Which columns of a table are indexed at their first lookup. */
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

    /** The primary key, and each declared column. */
    public static List<List<Field>> keys(Definition.Stored table) {
        Map<Integer, Field> byId =
                Maps.uniqueIndex(Lists.filter(table.fields(), field -> ValueOrder.covers(field.type())), Field::id);
        List<List<Integer>> primary =
                table.options().get(OptionKey.PRIMARY_KEYS).orElse(List.of());
        return Lists.concat(
                Lists.map(
                        Lists.filter(primary, byId.keySet()::containsAll),
                        ids -> Lists.<Integer, Field>map(ids, byId::get)),
                Lists.map(declared(table), List::of));
    }
}
