package dev.firn.planner.function.emit;

import dev.firn.planner.function.value.Conversions;
import dev.firn.planner.function.value.Json;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The arguments of one call of a {@link Kernel}. The typed getters are for arguments that are not NULL. */
public record Inputs(List<@Nullable Object> values, List<SqlType> types, SqlType result, Settings settings) {
    private static final BigDecimal MOST = BigDecimal.valueOf(Integer.MAX_VALUE / 4);
    private static final BigDecimal LEAST = MOST.negate();

    public int size() {
        return values.size();
    }

    public boolean isNull(int index) {
        return values.get(index) == null;
    }

    boolean hasNull() {
        return values.contains(null);
    }

    public Object get(int index) {
        return Objects.requireNonNull(values.get(index));
    }

    public String text(int index) {
        return (String) get(index);
    }

    public BigDecimal number(int index) {
        return (BigDecimal) get(index);
    }

    /** A whole number, held to a range in which sums of a few cannot overflow. */
    public int integer(int index) {
        return number(index).min(MOST).max(LEAST).intValue();
    }

    public double real(int index) {
        return (Double) get(index);
    }

    public boolean flag(int index) {
        return (Boolean) get(index);
    }

    /** A BINARY, or text as UTF-8. */
    public byte[] bytes(int index) {
        return get(index) instanceof byte[] bytes ? bytes : text(index).getBytes(StandardCharsets.UTF_8);
    }

    /** Any value as a {@link Json} node, with NULL as JSON's null. */
    public Object node(int index) {
        return isNull(index) ? Json.NULL : Conversions.toNode(get(index), types.get(index));
    }

    /** Any value as an element of an array, where NULL stays SQL's. */
    public Object element(int index) {
        return isNull(index) ? Json.UNDEFINED : node(index);
    }

    /** A copy of an ARRAY's elements. */
    public List<Object> array(int index) {
        return Objects.requireNonNull(Json.asArray(node(index)));
    }

    /** A copy of an OBJECT's members. */
    public Map<String, Object> object(int index) {
        return Objects.requireNonNull(Json.asObject(node(index)));
    }
}
