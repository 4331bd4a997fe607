package dev.firn.actors.table;

import static dev.firn.actors.node.Rig.NEVER;
import static dev.firn.actors.node.Rig.assertRefused;
import static dev.firn.actors.node.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import akka.actor.testkit.typed.javadsl.TestProbe;
import akka.actor.typed.ActorRef;
import dev.firn.actors.client.Snapshot;
import dev.firn.actors.client.WriteLease;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.Offset;
import dev.firn.actors.protocol.OffsetMove;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.ReadMessage.Held;
import dev.firn.actors.protocol.Reply;
import dev.firn.actors.protocol.RequestId;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.protocol.TableWrite;
import dev.firn.persistence.manifest.Rewrite;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.time.Ticks;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TableActorTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @RegisterExtension
    final Rig rig = new Rig();

    private String table;
    private Address<TableMessage> actor;

    @BeforeEach
    void createTable() {
        table = rig.table("ORDERS");
        actor = Address.table(table);
    }

    private long versionAt(long instant) {
        return rig.messenger()
                .<TableMessage, Held>call(actor, replyTo -> new ReadMessage.Read("hold", instant, replyTo))
                .version()
                .number();
    }

    private long commit(@Nullable String lease, OffsetMove... moves) {
        return rig.tables().commit(Map.of(table, new TableWrite(rig.row().edits(), lease, List.of(moves))));
    }

    /** Goes by holders, since a slow answer has the first one's request resent. */
    private void awaitSecondLocker() {
        eventually()
                .until(() -> rig.sent(actor, TableMessage.Lock.class).stream()
                                .map(TableMessage.Lock::holder)
                                .distinct()
                                .count()
                        == 2);
    }

    @Test
    void readsTheVersionAtAnInstantAndSealsIt() {
        long first = rig.insert(table);
        long second = rig.insert(table);
        long future = rig.clock.now() + 5 * Ticks.SECOND;

        assertThat(List.of(versionAt(first - 1), versionAt(first), versionAt(second), versionAt(future)))
                .containsExactly(1L, 2L, 3L, 3L);
        assertThat(rig.insert(table)).isGreaterThan(future);
        assertThat(versionAt(future)).isEqualTo(3);
    }

    @Test
    void aSealLastsASecondAndSurvivesARestart() {
        versionAt(rig.clock.now());
        long events = rig.events(actor);
        long promised = rig.clock.now() + Ticks.SECOND;

        versionAt(promised);
        assertThat(rig.events(actor)).isEqualTo(events);

        rig.crash(actor);
        assertThat(rig.insert(table)).isGreaterThan(promised);
    }

    @Test
    void aResentWriteAppliesOnceEvenAfterARestart() {
        TestProbe<Reply<LongReply>> client = rig.probe();
        TableMessage write = new TableMessage.Write(new RequestId("client", 1, 1), rig.row(), 0, 0, client.ref());
        rig.messenger().send(actor, write);
        Reply<LongReply> stamp = client.receiveMessage();

        rig.crash(actor);
        rig.messenger().send(actor, write);
        client.expectMessage(stamp);

        rig.messenger()
                .send(actor, new TableMessage.Write(new RequestId("client", 2, 2), rig.row(), 0, 0, client.ref()));
        client.receiveMessage();
        rig.messenger().send(actor, write);
        rig.insert(table);
        assertThat(rig.version(table).rows()).isEqualTo(3);
    }

    @Test
    void concurrentInsertsShareCommits() {
        TestProbe<Reply<LongReply>> client = rig.probe();
        // The table cannot start without the catalog, so the writes wait together however slowly they are sent.
        rig.network = (to, message) -> to.equals(Address.CATALOG) ? 0 : 1;
        for (int i = 1; i <= 50; i++) {
            rig.messenger()
                    .send(actor, new TableMessage.Write(new RequestId("client", i, 1), rig.row(), 0, 0, client.ref()));
        }
        rig.network = (to, message) -> 1;
        client.receiveSeveralMessages(50);

        assertThat(rig.version(table).rows()).isEqualTo(50);
        assertThat(rig.version(table).number()).isLessThan(25);
    }

    @Test
    void aStaleCopyNeitherCommitsNorAnswersAClient() {
        rig.insert(table);
        ActorRef<Message> staleWriter = rig.abandon(actor);
        rig.insert(table);
        ActorRef<Message> staleReader = rig.abandon(actor);
        rig.version(table);
        TestProbe<Reply<LongReply>> writer = rig.probe();
        TestProbe<Reply<Held>> reader = rig.probe();

        staleWriter.tell(new TableMessage.Write(new RequestId("client", 1, 1), rig.row(), 0, 0, writer.ref()));
        staleReader.tell(new ReadMessage.Read("hold", null, reader.ref()));

        writer.expectTerminated(staleWriter);
        reader.expectTerminated(staleReader);
        writer.expectNoMessage(Duration.ZERO);
        reader.expectNoMessage(Duration.ZERO);
        assertThat(rig.version(table).rows()).isEqualTo(2);
    }

    @Test
    void oneWriterHoldsTheLeaseWhileInsertsGoOn() {
        CompletableFuture<WriteLease> second;
        try (WriteLease first = rig.tables().lock(table, List.of(), MINUTE, NEVER)) {
            second = rig.async(() -> rig.tables().lock(table, List.of(), MINUTE, NEVER));
            awaitSecondLocker();
            rig.insert(table);
            commit(first.token());
            assertThat(second).isNotDone();
        }
        commit(second.join().token());

        assertThat(rig.version(table).rows()).isEqualTo(3);
    }

    @Test
    void aLeaseThatLapsedOrPredatesARestartIsRefusedAtCommit() {
        rig.network = (to, message) -> message instanceof TableMessage.RenewLock ? 0 : 1;
        WriteLease lapsed = rig.tables().lock(table, List.of(), MINUTE, NEVER);
        // A resent request for the lease renews it, so none may still be on its way.
        rig.awaitIdle(actor);
        rig.clock.advanceSeconds(31);
        WriteLease next = rig.tables().lock(table, List.of(), MINUTE, NEVER);
        assertRefused(ErrorCode.CONFLICT, () -> commit(lapsed.token()));

        rig.crash(actor);
        assertRefused(ErrorCode.CONFLICT, () -> commit(next.token()));
        assertThat(rig.version(table).rows()).isZero();
    }

    @Test
    void theWaitForTheLeaseEndsByTimeoutOrCancellation() {
        try (WriteLease held = rig.tables().lock(table, List.of(), MINUTE, NEVER)) {
            CompletableFuture<WriteLease> impatient =
                    rig.async(() -> rig.tables().lock(table, List.of(), Duration.ofSeconds(2), NEVER));
            awaitSecondLocker();
            rig.clock.advanceSeconds(2);

            assertRefused(ErrorCode.LOCK_TIMEOUT, () -> Await.answer(impatient));
            assertRefused(
                    ErrorCode.CANCELLED,
                    () -> rig.tables().lock(table, List.of(), MINUTE, CompletableFuture.completedFuture(1)));
        }
        assertThat(rig.tables().lock(table, List.of(), MINUTE, NEVER).token()).isNotEmpty();
    }

    @Test
    void anOffsetMovesWithItsRowsOrNotAtAll() {
        long stamp = commit(null, new OffsetMove("source", new byte[0], new byte[] {1}));
        assertRefused(ErrorCode.CONFLICT, () -> commit(null, new OffsetMove("source", new byte[0], new byte[] {2})));
        rig.crash(actor);
        assertThat(rig.tables().status(table).rows()).isEqualTo(1);
        assertThat(rig.tables().offset(table, "source"))
                .extracting(Offset::value, Offset::stamp)
                .containsExactly(new byte[] {1}, stamp);

        commit(null, new OffsetMove("source", null, new byte[] {3}));
        assertThat(rig.tables().offset(table, "source").value()).containsExactly(3);
    }

    @Test
    void theTailAndTheJournalStayBounded() {
        for (int i = 0; i < 330; i++) {
            rig.insert(table);
        }
        rig.restart();

        assertThat(rig.version(table).rows()).isEqualTo(330);
        assertThat(rig.version(table).tail().edits()).isLessThanOrEqualTo(96);
        assertThat(rig.journal().eventsBefore(actor.toString(), Long.MAX_VALUE, 1000))
                .hasSizeLessThan(210)
                .allSatisfy(
                        event -> assertThat(event.format() + new String(event.payload(), StandardCharsets.ISO_8859_1))
                                .doesNotContain("dev.firn"));
    }

    @Test
    void commitsWaitWhileTheTailIsFull() {
        rig.storage.checkpointGate = new CompletableFuture<>();
        for (int i = 0; i < 96; i++) {
            rig.insert(table);
        }
        int writes = rig.sent(actor, TableMessage.Write.class).size();
        CompletableFuture<Long> waiting = rig.async(() -> rig.insert(table));
        eventually().until(() -> rig.sent(actor, TableMessage.Write.class).size() > writes + 1);
        assertThat(rig.version(table).rows()).isEqualTo(96);

        rig.storage.checkpointGate.complete(null);
        waiting.join();
        assertThat(rig.version(table).rows()).isEqualTo(97);
    }

    @Test
    void aQuietTableIsCheckpointedAndCompactedUnderTheSameNumber() {
        Rewrite rewrite = new Rewrite(rig.clock.now(), List.of());
        rig.storage.nextRewrite.set(rewrite);
        rig.insert(table);
        rig.clock.advanceSeconds(60);

        eventually().until(() -> rig.storage.installedRewrites.equals(List.of(rewrite)));
        assertThat(rig.version(table).number()).isEqualTo(2);
        assertThat(rig.version(table).tail()).isEqualTo(EditTotals.NONE);
    }

    @Test
    void aWriteWhoseFilesMayHaveBeenSweptIsRefused() {
        TableWrite old = rig.row();
        rig.version(table);
        rig.clock.advanceSeconds(25 * 3600);
        eventually().until(() -> !rig.storage.sweeps.isEmpty());

        assertRefused(ErrorCode.CONFLICT, () -> rig.tables().commit(Map.of(table, old)));
    }

    @Test
    void severalTablesAreReadAtOneTimestampThatCoversStampsAheadOfTheClock() {
        String other = rig.table("LINES");
        rig.insert(other);
        long ahead = rig.clock.now() + 10 * Ticks.SECOND;
        rig.messenger()
                .<TableMessage, LongReply>call(
                        actor,
                        replyTo -> new TableMessage.Write(new RequestId("far", 1, 1), rig.row(), ahead, 0, replyTo));

        try (Snapshot snapshot = rig.read(table, other)) {
            assertThat(snapshot.timestamp()).isGreaterThan(ahead);
            assertThat(snapshot.versions().values()).extracting(Version::number).containsExactly(2L, 2L);
            assertThat(rig.insert(other)).isGreaterThan(snapshot.timestamp());
        }
    }

    @Test
    void aWaitThatClosesNoCircleLastsAndADeadlockIsFoundAfterItsDetectorRestarts() {
        String other = rig.table("LINES");
        try (WriteLease first = rig.tables().lock(table, List.of(), MINUTE, NEVER)) {
            CompletableFuture<WriteLease> waiting;
            try (WriteLease second = rig.tables().lock(other, List.of(), MINUTE, NEVER)) {
                waiting = rig.async(() -> rig.tables().lock(other, List.of(table), MINUTE, NEVER));
                eventually()
                        .until(() -> !rig.sent(Address.DEADLOCK_DETECTOR, CoordinatorMessage.Waiting.class)
                                .isEmpty());
                rig.crash(Address.DEADLOCK_DETECTOR);
                int sent = rig.sent(Address.DEADLOCK_DETECTOR, CoordinatorMessage.Waiting.class)
                        .size();
                eventually()
                        .until(() -> rig.sent(Address.DEADLOCK_DETECTOR, CoordinatorMessage.Waiting.class)
                                        .size()
                                > sent + 1);

                assertRefused(ErrorCode.CONFLICT, () -> rig.tables().lock(table, List.of(other), MINUTE, NEVER));
                assertThat(waiting).isNotDone();
            }
            assertThat(waiting.join().token()).isNotEmpty();
        }
    }
}
