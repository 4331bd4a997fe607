package dev.firn.persistence.version;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import dev.firn.persistence.store.Io;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The stored form of what describes a table: the format's number, and then a CBOR map keyed by field name. */
public final class StoredCbor {
    /** One byte, which is also how CBOR spells so small a number. */
    private static final byte FORMAT = 2;

    private static final ObjectMapper CBOR = CBORMapper.builder()
            .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    private StoredCbor() {}

    public static byte[] encode(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
        bytes.write(FORMAT);
        Io.run(() -> CBOR.writeValue(bytes, value), UncheckedIOException::new);
        return bytes.toByteArray();
    }

    /** The bytes have passed their checksum, so those that cannot be read are a later release's. */
    public static <T> T decode(byte[] bytes, Class<T> type) {
        try {
            if (bytes[0] != FORMAT) {
                throw new IOException("format " + bytes[0]);
            }
            return CBOR.readValue(bytes, 1, bytes.length - 1, type);
        } catch (IOException e) {
            throw Io.failure(
                    e,
                    "A table is stored in a format that this Firn does not know. Open it with the release that wrote it, or a later one.");
        }
    }
}
