package dev.firn.actors.messaging;

import akka.actor.typed.ActorRef;
import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Records as CBOR maps, keyed by their components' names. */
public final class Cbor {
    static final ObjectMapper MAPPER = CBORMapper.builder()
            // A statement's text can hold half a surrogate pair, and must still reach the history.
            .enable(CBORGenerator.Feature.LENIENT_UTF_ENCODING)
            .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .addMixIn(ActorRef.class, MessageSerializer.AsPath.class)
            .build();

    private Cbor() {}

    public static byte[] encode(Object value) {
        return encode(MAPPER.writer(), value);
    }

    static byte[] encode(ObjectWriter writer, Object value) {
        try {
            return writer.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads stored bytes. A field that the type lacks is refused, since the next write would lose it. */
    public static <T> T decode(byte[] bytes, Class<T> type) {
        try {
            return MAPPER.readValue(bytes, type);
        } catch (IOException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.STORAGE,
                    "An entry of the journal or the catalog cannot be read. If a newer Firn wrote it, use that one; otherwise restore a backup.");
        }
    }
}
