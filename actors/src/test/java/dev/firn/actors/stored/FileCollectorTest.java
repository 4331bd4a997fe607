package dev.firn.actors.stored;

import static dev.firn.actors.node.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.node.FakeStorage;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FileCollectorTest {
    private static final long DAY = 24 * 3600;

    @RegisterExtension
    final Rig rig = new Rig();

    private String table;

    @BeforeEach
    void createTable() {
        table = rig.table("ORDERS");
    }

    /** Adds rows until a checkpoint covers them, and gives its version. */
    private long fill() {
        for (int i = 0; i < Checkpoints.FOLD_AT; i++) {
            rig.insert(table);
        }
        rig.awaitIdle(Address.table(table));
        Version filled = rig.version(table);
        assertThat(filled.tail()).isEmpty();
        return filled.number();
    }

    /** Moves on by days, keeping any holds alive, until the table has collected, and gives the horizon's version. */
    private long collect(List<ReadMessage.RenewHold> holds) {
        long began = rig.clock.now();
        Supplier<Optional<FakeStorage.Collected>> latest = () -> rig.storage.collections.stream()
                .filter(run -> run.table().equals(table) && run.sweepBefore() > began)
                .findFirst();
        for (int step = 0; latest.get().isEmpty(); step++) {
            assertThat(step).isLessThan(20_000);
            holds.forEach(keep -> rig.messenger().send(Address.table(table), keep));
            // The clock must not run away from a collection that is under way.
            rig.awaitIdle(Address.table(table));
            rig.clock.advanceSeconds(holds.isEmpty() ? 3600 : 50);
        }
        Checkpoint horizon = latest.get().orElseThrow().horizon();
        return horizon == null ? 0 : horizon.version();
    }

    @Test
    void withoutReadersOnlyTheLatestCheckpointStays() {
        fill();
        long latest = fill();

        assertThat(collect(List.of())).isEqualTo(latest);
    }

    @Test
    void aReaderKeepsItsFilesUntilItsHoldLapses() {
        long first = fill();
        fill();
        ReadMessage.Held held =
                rig.messenger().call(Address.table(table), replyTo -> new ReadMessage.Read("reader", null, replyTo));
        long latest = fill();

        assertThat(collect(List.of(new ReadMessage.RenewHold("reader", held.keepFrom()))))
                .isEqualTo(first);
        assertThat(collect(List.of())).isEqualTo(latest);
    }

    @Test
    void aConsumerKeepsItsChangesAcrossARestartAndReinitializesOnceTheyLapse() {
        long consumed = fill();
        String consumer = rig.dynamicTable("TOTALS", null, "ORDERS");
        long latest = fill();
        rig.restart();
        assertThat(collect(List.of())).isEqualTo(consumed);
        rig.dynamicTables().readWithInputs(consumer).close();

        rig.clock.advanceSeconds(14 * DAY);
        assertThat(collect(List.of())).isEqualTo(latest);

        assertRefused(ErrorCode.HISTORY_EXPIRED, () -> rig.dynamicTables().readWithInputs(consumer));
        rig.refresh(consumer);
        assertThat(rig.queries.last(consumer).task().inputs().get(table).consumed())
                .isZero();
    }

    @Test
    void aDroppedConsumerHoldsNothing() {
        fill();
        rig.drop(rig.dynamicTable("TOTALS", null, "ORDERS"));
        long latest = fill();

        assertThat(collect(List.of())).isEqualTo(latest);
    }
}
