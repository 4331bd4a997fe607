package dev.firn.actors.stored;

import static dev.firn.actors.node.Rig.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.node.FakeStorage;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.persistence.version.Pin;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ExpirerTest {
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
        for (int i = 0; i < Checkpoints.FOLD_AT_FILES; i++) {
            rig.insert(table);
        }
        rig.awaitIdle(Address.table(table));
        Version filled = rig.version(table);
        assertThat(filled.tail().edits()).isZero();
        return filled.number();
    }

    /** Moves on by days, keeping any holds alive, until the table has been swept, and gives its horizon. */
    private long collect(List<ReadMessage.RenewHold> holds) {
        long began = rig.clock.now();
        Predicate<FakeStorage.Swept> recent = run -> run.table().equals(table) && run.before() > began;
        for (int step = 0; rig.storage.sweeps.stream().noneMatch(recent); step++) {
            assertThat(step).isLessThan(20_000);
            holds.forEach(keep -> rig.messenger().send(Address.table(table), keep));
            // The clock must not run away from a collection that is under way.
            rig.awaitIdle(Address.table(table));
            rig.clock.advanceSeconds(holds.isEmpty() ? 3600 : 50);
        }
        return LongStream.iterate(1, number -> number + 1)
                .filter(this::isRetained)
                .findFirst()
                .orElseThrow();
    }

    private boolean isRetained(long number) {
        try {
            rig.messenger()
                    .<TableMessage, ReadMessage.Held>call(
                            Address.table(table), replyTo -> new ReadMessage.ReadVersion("probe", number, replyTo));
            rig.messenger().send(Address.table(table), new ReadMessage.Release("probe"));
            return true;
        } catch (SqlException e) {
            assertThat(e.code()).isEqualTo(ErrorCode.HISTORY_EXPIRED);
            return false;
        }
    }

    @Test
    void withoutReadersOnlyTheLatestVersionStays() {
        fill();
        long latest = fill();

        assertThat(collect(List.of())).isEqualTo(latest);
    }

    @Test
    void aReaderKeepsItsFilesUntilItsHoldLapses() {
        fill();
        long read = fill();
        ReadMessage.Held held =
                rig.messenger().call(Address.table(table), replyTo -> new ReadMessage.Read("reader", null, replyTo));
        long latest = fill();

        assertThat(collect(List.of(
                        new ReadMessage.RenewHold("reader", held.version().pin()))))
                .isEqualTo(read);
        assertThat(rig.storage.collected).containsEntry(table, 2L);
        assertThat(collect(List.of())).isEqualTo(latest);
        assertThat(rig.storage.collected).containsEntry(table, 3L);
    }

    @Test
    void aReaderThatHasFinishedWithItsFilesKeepsOnlyItsVersion() {
        long read = fill();
        fill();

        assertThat(collect(List.of(new ReadMessage.RenewHold("reader", new Pin(read, 1).withoutFiles()))))
                .isEqualTo(read);
        assertThat(rig.storage.collected).containsEntry(table, 2L);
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
