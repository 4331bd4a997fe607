package dev.firn.runtime.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.firn.planner.type.Field;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How rows travel, in a reply or in a chunk. */
public enum ResultFormat {
    JSON,
    ARROW;

    /** The bytes of a chunk. */
    public byte[] encode(List<Field> columns, List<List<@Nullable Object>> rows) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            if (this == JSON) {
                JsonCells.write(columns, rows, out);
            } else if (!rows.isEmpty()) {
                ArrowCells.write(columns, rows, out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /** Puts a result's first rows into the data of its reply. */
    public void inline(List<Field> columns, List<List<@Nullable Object>> rows, ObjectNode data) {
        byte[] encoded = encode(columns, rows);
        data.put("queryResultFormat", name().toLowerCase(Locale.ROOT));
        if (this == JSON) {
            data.putRawValue("rowset", new RawValue("[" + new String(encoded, UTF_8) + "]"));
        } else {
            data.put("rowsetBase64", Base64.getEncoder().encodeToString(encoded));
        }
    }
}
