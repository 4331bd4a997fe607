package dev.firn.actors.transaction;

import static dev.firn.actors.node.Rig.assertRefused;
import static dev.firn.actors.node.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Cbor;
import dev.firn.actors.node.FakeQueries;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.OffsetMove;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.protocol.TableWrite;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.time.Ticks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CoordinatorActorTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private String debits;
    private String credits;

    @BeforeEach
    void createTables() {
        debits = rig.table("DEBITS");
        credits = rig.table("CREDITS");
    }

    private long transfer() {
        return rig.tables().commit(Map.of(debits, rig.row(), credits, rig.row()));
    }

    private List<Long> versions() {
        try (Snapshot snapshot = rig.read(debits, credits)) {
            return snapshot.versions().values().stream().map(Version::number).toList();
        }
    }

    private void awaitDecide() {
        eventually()
                .until(() -> List.copyOf(rig.sent).stream()
                        .anyMatch(sent -> sent.message() instanceof CoordinatorMessage.Decide));
    }

    @Test
    void allTablesCommitAtTheLargestPreparedStamp() {
        rig.insert(debits);
        rig.crash(Address.table(debits));

        long stamp = transfer();

        assertThat(stamp).isGreaterThan(rig.clock.now() + Ticks.SECOND);
        assertThat(rig.tables().status(debits).lastStamp()).isEqualTo(stamp);
        assertThat(rig.tables().status(credits).lastStamp()).isEqualTo(stamp);
    }

    @Test
    void neitherAQueryNorARefreshNorAnInsertGetsPastAPreparedTable() {
        String balance = rig.dynamicTable("BALANCE", 60L, "DEBITS CREDITS");
        Address<TableMessage> slow = Address.table(credits);
        rig.clock.advanceSeconds(47);
        rig.network = (to, message) -> to.equals(slow) && message instanceof TableMessage.Resolve ? 0 : 1;
        long stamp = transfer();

        long tick = rig.clock.advanceSeconds(1);
        CompletableFuture<List<Long>> query = rig.async(this::versions);
        CompletableFuture<Long> insert = rig.async(() -> rig.insert(credits));
        eventually().until(() -> rig.sent(slow, ReadMessage.Read.class).size() > 1);
        assertThat(query).isNotDone();
        assertThat(insert).isNotDone();
        assertThat(rig.queries.of(balance)).hasSize(1);

        rig.network = (to, message) -> 1;
        rig.ended(balance, tick);
        assertThat(rig.queries.last(balance).reflects()).isEqualTo(Map.of(debits, Set.of(2L), credits, Set.of(2L)));
        assertThat(query.join()).allMatch(version -> version >= 2);
        assertThat(insert.join()).isGreaterThan(stamp);
    }

    @Test
    void aDecidedTransactionSurvivesACrashOfEverything() {
        rig.network = (to, message) -> message instanceof TableMessage.Resolve ? 0 : 1;
        transfer();

        rig.restart();

        assertThat(versions()).containsExactly(2L, 2L);
    }

    @Test
    void anUndecidedTransactionIsAbortedAfterACrash() {
        rig.network = (to, message) -> message instanceof CoordinatorMessage.Decide ? 0 : 1;
        CompletableFuture<Long> commit = rig.async(this::transfer);
        awaitDecide();

        rig.restart();

        assertRefused(ErrorCode.UNAVAILABLE, () -> Await.answer(commit));
        assertThat(versions()).containsExactly(1L, 1L);
    }

    @Test
    void aTableLeftPreparedHasTheTransactionAbortedAndALateDecisionCannotCommitIt() {
        rig.network = (to, message) -> message instanceof CoordinatorMessage.Decide ? 0 : 1;
        CompletableFuture<Long> commit = rig.async(this::transfer);
        awaitDecide();
        rig.clock.advanceSeconds(10);
        assertThat(versions()).containsExactly(1L, 1L);

        rig.network = (to, message) -> 1;

        assertRefused(ErrorCode.CONFLICT, () -> Await.answer(commit));
        assertThat(versions()).containsExactly(1L, 1L);
    }

    @Test
    void oneRefusalAbortsAll() {
        for (String refusing : List.of(debits, credits)) {
            Map<String, TableWrite> changes = new HashMap<>(Map.of(debits, rig.row(), credits, rig.row()));
            changes.put(refusing, new TableWrite(rig.row().edits(), "no such lease", List.of()));
            assertRefused(ErrorCode.CONFLICT, () -> rig.tables().commit(changes));
        }

        assertThat(versions()).containsExactly(1L, 1L);
    }

    @Test
    void aLateDuplicateOfAPrepareDoesNotApplyTwice() {
        transfer();
        versions();

        rig.sent(Address.table(debits), TableMessage.Prepare.class)
                .forEach(prepare -> rig.messenger().send(Address.table(debits), prepare));
        rig.insert(debits);

        assertThat(rig.version(debits).rows()).isEqualTo(2);
    }

    @Test
    void aTransactionOfVeryManyEditsIsOneVersion() {
        String copy = rig.dynamicTable("COPY", null, "DEBITS");
        List<Edit> edits = IntStream.range(0, 1000)
                .mapToObj(i -> FakeQueries.row(rig.clock.now(), i % 300 < 2 ? Edit.MAX_RECORD_BYTES : 10))
                .toList();

        rig.tables().commit(Map.of(debits, new TableWrite(edits, null, largestMoves(20))));

        assertThat(rig.version(debits))
                .extracting(Version::number, Version::rows)
                .containsExactly(2L, 1000L);
        rig.refresh(copy);
        assertThat(rig.queries.last(copy).task().input(debits).target().rows()).isEqualTo(1000);
    }

    private static List<OffsetMove> largestMoves(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> new OffsetMove("source-" + i, new byte[0], new byte[OffsetMove.MAX_VALUE_BYTES]))
                .toList();
    }

    @Test
    void offsetsMoveWithTheWholeTransactionOrNotAtAll() {
        TableWrite moving = new TableWrite(rig.row().edits(), null, largestMoves(20));
        TableWrite stale =
                new TableWrite(List.of(), null, List.of(new OffsetMove("source", new byte[] {1}, new byte[] {2})));
        assertRefused(ErrorCode.CONFLICT, () -> rig.tables().commit(Map.of(debits, moving, credits, stale)));
        assertRefused(ErrorCode.CONFLICT, () -> rig.tables().commit(Map.of(debits, stale, credits, moving)));
        assertThat(rig.tables().offset(debits, "source-0").isEmpty()).isTrue();
        assertThat(rig.tables().offset(credits, "source-0").isEmpty()).isTrue();

        long stamp = rig.tables().commit(Map.of(debits, moving, credits, rig.row()));
        rig.crash(Address.table(debits));

        assertThat(rig.tables().offset(debits, "source-19").stamp()).isEqualTo(stamp);
        Map<String, Offset> offsets = rig.tables().offsetsAt(debits, stamp);
        assertThat(offsets).hasSize(20);
        rig.tables().inherit(credits, offsets);
        assertThat(rig.tables().offsetsAt(credits, stamp)).containsOnlyKeys(offsets.keySet());
    }

    @Test
    void theLimitOnProducersCountsAllPartsOfATransactionAndNoOtherOffsets() {
        List<OffsetMove> producers = IntStream.rangeClosed(0, Offset.MAX_PRODUCERS)
                .mapToObj(i -> new OffsetMove(Offset.ofProducer("p" + i), null, new byte[500]))
                .toList();
        assertRefused(ErrorCode.LIMIT_EXCEEDED, () -> move(producers));
        move(largestMoves(1));
        move(producers.subList(0, Offset.MAX_PRODUCERS));
        long stamp = move(List.of(new OffsetMove(Offset.LOADS, null, new byte[1])));

        assertThat(rig.tables().offsetsAt(debits, stamp)).hasSize(Offset.MAX_PRODUCERS + 2);
    }

    private long move(List<OffsetMove> moves) {
        return rig.tables().commit(Map.of(debits, new TableWrite(List.of(), null, moves)));
    }

    @Test
    void finishedDecisionsAreForgotten() {
        for (int i = 0; i < 500; i++) {
            transfer();
        }

        Decisions state = Cbor.decode(
                IntStream.range(0, 4)
                        .mapToObj(i -> rig.journal().snapshot("coordinator-" + i))
                        .flatMap(Optional::stream)
                        .findFirst()
                        .orElseThrow()
                        .payload(),
                Decisions.class);
        assertThat(state.open()).hasSizeLessThan(20);
    }
}
