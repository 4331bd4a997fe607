package dev.firn.planner.catalog;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The options of a definition that have been set. Immutable.
 *
 * @param texts each option's stored text by its name, in order. Only the catalog's files and GET_DDL need this form
 */
public record StoredOptions(@JsonValue Map<String, String> texts) {
    public static final StoredOptions NONE = new StoredOptions(Map.of());

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public StoredOptions {
        texts = ImmutableSortedMap.copyOf(texts);
    }

    public <T> Optional<T> get(OptionKey<T> key) {
        return Optional.ofNullable(texts.get(key.name())).map(key.decode());
    }

    public boolean has(OptionKey<?> key) {
        return texts.containsKey(key.name());
    }

    /** Null unsets the option. */
    public <T> StoredOptions with(OptionKey<T> key, @Nullable T value) {
        Map<String, String> changed = new TreeMap<>(texts);
        changed.compute(
                key.name(), (name, old) -> value == null ? null : key.encode().apply(value));
        return new StoredOptions(changed);
    }

    public StoredOptions without(OptionKey<?> key) {
        return with(key, null);
    }
}
