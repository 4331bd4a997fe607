package dev.firn.runtime.frontend.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.collect.Streams;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How rows travel, in a reply or in a chunk. */
public enum ResultFormat {
    JSON,
    ARROW,
    /** The Go driver divides a scaled integer as a double, so it gets a long fraction as a decimal. */
    ARROW_FOR_GO;

    /** The Go driver divides a decimal in 64 bits, which holds so many digits. */
    private static final int GO_DIGITS = 18;

    /** This format, or JSON if the driver would change the last digit of a number that is among the rows. */
    public ResultFormat exactFor(List<Field> columns, Iterable<List<@Nullable Object>> rows) {
        Predicate<SqlType> isLong =
                type -> type.is(SqlType.Kind.NUMBER) && type.scale() > 0 && type.precision() > GO_DIGITS;
        boolean inexact = this == ARROW_FOR_GO
                && columns.stream().map(Field::type).anyMatch(isLong)
                && Streams.stream(rows)
                        .flatMap(List::stream)
                        .anyMatch(value -> value instanceof BigDecimal number
                                && number.scale() > 0
                                && number.precision() > GO_DIGITS);
        return inexact ? JSON : this;
    }

    /** The bytes of a chunk. */
    public byte[] encode(List<Field> columns, List<List<@Nullable Object>> rows) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            if (this == JSON) {
                JsonCells.write(columns, rows, out);
            } else if (!rows.isEmpty()) {
                ArrowCells.write(columns, rows, this == ARROW_FOR_GO, out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /** Puts a result's first rows into the data of its reply. */
    public void inline(List<Field> columns, List<List<@Nullable Object>> rows, ObjectNode data) {
        byte[] encoded = encode(columns, rows);
        data.put("queryResultFormat", this == JSON ? "json" : "arrow");
        if (this == JSON) {
            data.putRawValue("rowset", new RawValue("[" + new String(encoded, UTF_8) + "]"));
        } else {
            data.put("rowsetBase64", Base64.getEncoder().encodeToString(encoded));
        }
    }
}
