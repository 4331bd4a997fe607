package dev.firn.actors.entity;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.node.EntityTypes;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.AppendHistory;
import dev.firn.actors.protocol.CatalogMessage;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.protocol.TakeOrdinals;
import dev.firn.actors.protocol.TaskMessage;
import dev.firn.actors.protocol.WarehouseMessage;
import dev.firn.planner.error.ErrorCode;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

class DispatchTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private record Protocol<P extends Message>(Address<P> address, Class<P> type) {}

    private static Protocol<?> protocolOf(Address.Kind kind) {
        return switch (kind) {
            case CATALOG -> new Protocol<>(Address.CATALOG, CatalogMessage.class);
            case COORDINATOR -> new Protocol<>(Address.coordinatorOf("any"), CoordinatorMessage.class);
            case HISTORY -> new Protocol<>(Address.history("any"), AppendHistory.class);
            case TABLE -> new Protocol<>(Address.table("any"), TableMessage.class);
            case DYNAMIC -> new Protocol<>(Address.dynamicTable("any"), DynamicTableMessage.class);
            case TASK -> new Protocol<>(Address.task("any"), TaskMessage.class);
            case WAREHOUSE -> new Protocol<>(Address.warehouse("any"), WarehouseMessage.class);
            case SEQUENCE -> new Protocol<>(Address.sequence("any"), TakeOrdinals.class);
        };
    }

    private static Stream<Class<?>> recordsOf(Class<?> type) {
        if (type.isRecord()) {
            return Stream.of(type);
        }
        assertThat(type).isSealed();
        return Stream.of(type.getPermittedSubclasses()).flatMap(DispatchTest::recordsOf);
    }

    @ParameterizedTest
    @EnumSource(Address.Kind.class)
    void theHandlerAndTheStandbyHaveABranchForEveryMessage(Address.Kind kind) {
        assertExhaustive(protocolOf(kind), EntityTypes.of(kind));
    }

    private <S> void assertExhaustive(Protocol<?> protocol, EntityType<S> type) {
        Set<Class<?>> permitted = Stream.concat(recordsOf(protocol.type()), recordsOf(Lifecycle.class))
                .collect(Collectors.toSet());
        Entity<S> entity = new Entity<>(rig.<Message>probe().ref(), protocol.address(), type, rig.services());
        entity.readClock();
        EntityLifecycle<S> lifecycle = new EntityLifecycle<>(entity, type);

        Standby standby = type.standby().apply(entity);
        assertThat(lifecycle.dispatchOf(standby).types()).as("standby").containsExactlyInAnyOrderElementsOf(permitted);
        standby.stop();

        Handler handler = type.handler().apply(entity);
        assertThat(lifecycle.dispatchOf(handler).types()).as("handler").containsExactlyInAnyOrderElementsOf(permitted);
        handler.stop();
    }

    @Test
    void aMessageOfAnotherProtocolIsRefusedAndLoggedAndTheActorGoesOn() {
        String table = rig.table("ORDERS");
        rig.insert(table);
        long events = rig.events(Address.table(table));
        Address<WarehouseMessage> wrong = new Address<>(Address.Kind.TABLE, table);
        Logger logger = (Logger) LoggerFactory.getLogger(Problems.class);
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        logger.addAppender(log);
        try {
            rig.messenger().send(wrong, new WarehouseMessage.ReleaseSlot("holder"));
            Rig.assertRefused(ErrorCode.INTERNAL, () -> rig.messenger().call(wrong, WarehouseMessage.Describe::new));
            rig.awaitIdle(wrong);
        } finally {
            logger.detachAppender(log);
        }

        assertThat(log.list).extracting(ILoggingEvent::getLevel).containsOnly(Level.ERROR);
        assertThat(log.list)
                .extracting(event -> event.getThrowableProxy().getMessage())
                .contains(
                        wrong + " does not take " + WarehouseMessage.ReleaseSlot.class.getName(),
                        wrong + " does not take " + WarehouseMessage.Describe.class.getName());
        assertThat(rig.version(table).rows()).isEqualTo(1);
        assertThat(rig.events(Address.table(table))).as("no second start event").isEqualTo(events);
    }
}
