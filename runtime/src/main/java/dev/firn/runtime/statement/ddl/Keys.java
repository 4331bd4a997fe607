package dev.firn.runtime.statement.ddl;

import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Key;
import dev.firn.planner.type.Field;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Primary and unique keys, which are information only. A table's options hold their field ids. */
public final class Keys {
    private Keys() {}

    /** Stores the keys as {@code 1,2;3}. A foreign key is checked, and not kept. */
    public static void store(List<Key> keys, List<Field> fields, String table, Map<String, String> options) {
        for (Key key : keys) {
            String ids = key.columns().stream()
                    .map(column ->
                            Integer.toString(Names.field(fields, column, table).id()))
                    .collect(Collectors.joining(","));
            if (key.kind() != Key.Kind.FOREIGN) {
                options.merge(key.kind().name(), ids, (earlier, later) -> earlier + ";" + later);
            }
        }
    }

    /** The keys of a kind whose columns all still exist. */
    public static List<List<Field>> all(CatalogObject table, Key.Kind kind) {
        if (!(table.definition() instanceof Definition.Table stored)
                || !stored.options().containsKey(kind.name())) {
            return List.of();
        }
        Map<String, Field> byId =
                stored.fields().stream().collect(Collectors.toMap(f -> Integer.toString(f.id()), f -> f));
        return Stream.of(stored.options().getOrDefault(kind.name(), "").split(";"))
                .map(key -> List.of(key.split(",")))
                .filter(byId.keySet()::containsAll)
                .map(ids -> Lists.<String, Field>map(ids, byId::get))
                .toList();
    }

    /** The name under which a key is listed. One given in the CREATE is not kept. */
    public static String name(CatalogObject table, Key.Kind kind, List<Field> key) {
        return table.name() + "_" + kind + "_" + String.join("_", Lists.map(key, Field::name));
    }

    /** The ids of the fields in any key of a kind. */
    static List<Integer> of(CatalogObject table, Key.Kind kind) {
        return all(table, kind).stream().flatMap(List::stream).map(Field::id).toList();
    }
}
