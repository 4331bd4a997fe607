package dev.firn.actors.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import akka.actor.ExtendedActorSystem;
import akka.actor.testkit.typed.javadsl.ActorTestKit;
import akka.actor.testkit.typed.javadsl.TestProbe;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.Reply;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import java.io.NotSerializableException;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Whoever waits for a message that is too large to travel is told so. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MessageSerializerTest {
    private static final String LONG = "x".repeat(Message.MAX_BYTES);

    private final ActorTestKit kit = ActorTestKit.create();
    private final MessageSerializer serializer =
            new MessageSerializer((ExtendedActorSystem) kit.system().classicSystem());

    @AfterAll
    void stop() {
        kit.shutdownTestKit();
    }

    @Test
    void aRequestIsRefused() {
        TestProbe<Reply<Offset>> client = kit.createTestProbe();
        assertThatThrownBy(() -> serializer.toBinary(new TableMessage.ReadOffset(LONG, client.ref())))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(client.receiveMessage(Duration.ofMinutes(1))::orThrow)
                .hasMessageContaining("(ReadOffset)");
    }

    @Test
    void anAnswerBecomesARefusal() throws NotSerializableException {
        Reply<TableMessage.Lease> answer = Reply.of(new TableMessage.Lease(LONG));
        Reply<?> received = (Reply<?>) serializer.fromBinary(serializer.toBinary(answer), serializer.manifest(answer));
        assertThat(received.problem()).extracting(Problem::code).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }
}
