package dev.firn.runtime.statement.ddl;

import com.google.common.collect.Maps;
import dev.firn.planner.bind.name.Names;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Key;
import dev.firn.planner.type.Field;
import java.util.List;
import java.util.Map;

/** Primary and unique keys, which are information only. A table's options hold their field ids. */
public final class Keys {
    private Keys() {}

    /** Adds the keys to a table's options. A foreign key is checked, and not kept. */
    public static StoredOptions store(List<Key> keys, List<Field> fields, String table, StoredOptions options) {
        StoredOptions stored = options;
        for (Key key : keys) {
            List<Integer> ids = Lists.map(
                    key.columns(), column -> Names.field(fields, column, table).id());
            if (key.kind() != Key.Kind.FOREIGN) {
                stored = stored.with(
                        option(key.kind()),
                        Lists.concat(stored.get(option(key.kind())).orElse(List.of()), List.of(ids)));
            }
        }
        return stored;
    }

    private static OptionKey<List<List<Integer>>> option(Key.Kind kind) {
        return kind == Key.Kind.PRIMARY ? OptionKey.PRIMARY_KEYS : OptionKey.UNIQUE_KEYS;
    }

    /** The primary or the unique keys whose columns all still exist. */
    public static List<List<Field>> all(CatalogObject table, Key.Kind kind) {
        if (!(table.definition() instanceof Definition.Table stored)) {
            return List.of();
        }
        Map<Integer, Field> byId = Maps.uniqueIndex(stored.fields(), Field::id);
        return stored.options().get(option(kind)).orElse(List.of()).stream()
                .filter(byId.keySet()::containsAll)
                .map(ids -> Lists.<Integer, Field>map(ids, byId::get))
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
