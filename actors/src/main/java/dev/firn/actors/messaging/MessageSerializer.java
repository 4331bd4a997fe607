package dev.firn.actors.messaging;

import akka.actor.ExtendedActorSystem;
import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorRefResolver;
import akka.actor.typed.javadsl.Adapter;
import akka.serialization.SerializerWithStringManifest;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DatabindContext;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.Reply;
import dev.firn.actors.protocol.Request;
import dev.firn.actors.protocol.RowsMessage;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import java.io.IOException;
import java.io.NotSerializableException;

/** Messages between nodes, as CBOR. Akka makes it, from the configuration. */
public final class MessageSerializer extends SerializerWithStringManifest {
    private static final int IDENTIFIER = 0x4649524e;

    private final ExtendedActorSystem system;

    public MessageSerializer(ExtendedActorSystem system) {
        this.system = system;
    }

    @Override
    public int identifier() {
        return IDENTIFIER;
    }

    @Override
    public String manifest(Object message) {
        return message.getClass().getName();
    }

    @Override
    public byte[] toBinary(Object message) {
        byte[] bytes = encode(message);
        Object content = message instanceof Reply<?> reply && reply.value() != null ? reply.value() : message;
        int limit = content instanceof RowsMessage ? RowsMessage.MAX_BYTES : Message.MAX_BYTES;
        if (bytes.length <= limit) {
            return bytes;
        }
        // Dropped in silence, it would be sent again and again while its client waited.
        Problem tooLarge = new Problem(
                ErrorCode.LIMIT_EXCEEDED,
                "The statement needs a message between nodes ("
                        + content.getClass().getSimpleName() + ") of " + bytes.length + " bytes, and the limit is "
                        + limit + ". Use shorter texts, or fewer tables at once.",
                null);
        if (message instanceof Reply<?>) {
            return encode(Reply.refused(tooLarge));
        }
        if (message instanceof Request<?> request) {
            request.replyTo().tell(Reply.refused(tooLarge));
        }
        throw new IllegalArgumentException(tooLarge.message());
    }

    private byte[] encode(Object message) {
        return Cbor.encode(Cbor.MAPPER.writer().withAttribute(ActorRefResolver.class, resolver()), message);
    }

    @Override
    public Object fromBinary(byte[] bytes, String manifest) throws NotSerializableException {
        try {
            Class<? extends Message> type = Class.forName(manifest, false, Message.class.getClassLoader())
                    .asSubclass(Message.class);
            return Cbor.MAPPER
                    .readerFor(type)
                    .withAttribute(ActorRefResolver.class, resolver())
                    .readValue(bytes);
        } catch (ClassNotFoundException | ClassCastException | IOException e) {
            NotSerializableException unreadable = new NotSerializableException(manifest);
            unreadable.initCause(e);
            throw unreadable;
        }
    }

    private ActorRefResolver resolver() {
        return ActorRefResolver.get(Adapter.toTyped(system));
    }

    private static ActorRefResolver resolver(DatabindContext context) {
        return (ActorRefResolver) context.getAttribute(ActorRefResolver.class);
    }

    /** Has actor references travel as their paths. */
    @JsonSerialize(using = PathWriter.class)
    @JsonDeserialize(using = PathReader.class)
    interface AsPath {}

    static final class PathWriter extends JsonSerializer<ActorRef<?>> {
        @Override
        public void serialize(ActorRef<?> actor, JsonGenerator out, SerializerProvider context) throws IOException {
            out.writeString(resolver(context).toSerializationFormat(actor));
        }
    }

    static final class PathReader extends JsonDeserializer<ActorRef<?>> {
        @Override
        public ActorRef<?> deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return resolver(context).resolveActorRef(in.getText());
        }
    }
}
