package dev.firn.runtime;

import com.google.common.collect.Lists;
import dev.firn.runtime.embedded.ParameterValues;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parameter of type VARIANT.
 *
 * @param json its text, such as <code>{"tags": ["new"]}</code>
 */
public record Variant(String json) {
    /** A view of a caller's values, with the internal type in place of each Variant. */
    static List<@Nullable Object> unwrap(List<? extends @Nullable Object> values) {
        return Lists.transform(
                values,
                value -> value instanceof Variant variant ? new ParameterValues.JsonValue(variant.json) : value);
    }

    static List<List<@Nullable Object>> unwrapRows(List<? extends List<? extends @Nullable Object>> rows) {
        return Lists.transform(rows, Variant::unwrap);
    }
}
