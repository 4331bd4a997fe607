package dev.firn.actors.entity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.actors.client.Snapshot;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.node.FakeQueries;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.CatalogMessage;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.OptionKey;
import dev.firn.planner.catalog.StoredOptions;
import dev.firn.planner.error.ErrorCode;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A change that is sent again stands for one whose write was stored, though it was reported as failed. */
class StandbyTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private String debit;
    private String credit;

    @BeforeEach
    void createTables() {
        debit = rig.table("DEBIT");
        credit = rig.table("CREDIT");
    }

    private void inJournal(String sql) throws SQLException {
        try (Connection journal = DriverManager.getConnection(
                        "jdbc:sqlite:" + rig.folder().resolve("journal/journal.db"));
                Statement statement = journal.createStatement()) {
            statement.execute("PRAGMA busy_timeout = 30000");
            statement.execute(sql);
        }
    }

    /** From now on DEBIT is on standby, and so is every actor that starts. */
    private void fillDisk() throws SQLException {
        inJournal("CREATE TRIGGER no_room BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'disk is full'); END");
        Rig.assertRefused(ErrorCode.STORAGE, () -> rig.insert(debit));
    }

    private long transfer() {
        return rig.tables().commit(Map.of(debit, rig.row(), credit, rig.row()));
    }

    @Test
    void aReadSeesNoHalfTransactionIfAStandbyForgetsItsSeal() throws SQLException {
        Address<?> first = Address.table(debit);
        fillDisk();
        rig.clock.advanceSeconds(10);
        rig.network = (to, message) -> message instanceof ReadMessage.Read && !to.equals(first) ? 0 : 1;
        CompletableFuture<Snapshot> read = rig.async(() -> rig.read(debit, credit));
        // The reader renews its hold once it has the answer.
        Rig.eventually()
                .until(() -> !rig.sent(first, ReadMessage.RenewHold.class).isEmpty());

        rig.crash(first);
        inJournal("DROP TRIGGER no_room");
        transfer();
        rig.network = (to, message) -> 1;

        try (Snapshot snapshot = read.join()) {
            assertThat(snapshot.versions().values()).extracting(Version::rows).containsExactly(1L, 1L);
        }
    }

    @Test
    void aStoredWriteIsAcknowledged() throws SQLException {
        Address<TableMessage> actor = Address.table(debit);
        long stamp = rig.insert(debit);
        TableMessage.Write sent = rig.sent(actor, TableMessage.Write.class).get(0);
        fillDisk();

        LongReply answer = rig.messenger()
                .call(actor, replyTo -> new TableMessage.Write(sent.id(), sent.change(), 0, sent.catalog(), replyTo));

        assertThat(answer.value()).isEqualTo(stamp);
    }

    @Test
    void aStoredDecisionIsAcknowledged() throws SQLException {
        long stamp = transfer();
        String transaction = rig.sent(Address.table(debit), TableMessage.Prepare.class)
                .get(0)
                .transaction();
        Address<CoordinatorMessage> actor = Address.coordinatorOf(transaction);
        fillDisk();
        rig.crash(actor);

        CoordinatorMessage.Verdict answer = rig.messenger()
                .call(
                        actor,
                        replyTo -> new CoordinatorMessage.Decide(transaction, List.of(debit, credit), stamp, replyTo));

        assertThat(answer.stamp()).isEqualTo(stamp);
    }

    @Test
    void aStoredChangeOfTheCatalogIsAcknowledged() throws SQLException {
        CatalogMessage.Append sent =
                rig.sent(Address.CATALOG, CatalogMessage.Append.class).get(0);
        fillDisk();
        rig.crash(Address.CATALOG);

        LongReply entries =
                rig.messenger().call(Address.CATALOG, replyTo -> new CatalogMessage.Append(sent.entry(), replyTo));

        assertThat(entries.value()).isPositive();
        Rig.assertRefused(ErrorCode.STORAGE, () -> rig.table("OTHER"));
    }

    @Test
    void aStoredChangeOfFrozenRowsIsAcknowledged() throws SQLException {
        String table = rig.dynamicTable("TOTAL", null, "DEBIT");
        rig.redefine(
                table,
                FakeQueries.definition(null, "DEBIT")
                        .withOptions(StoredOptions.NONE.with(OptionKey.FROZEN_WHERE, "TRUE")));
        Version read = rig.version(table);
        Edit row = FakeQueries.row(rig.clock.now());
        long stamp = rig.dynamicTables().amend(read, row, "TRUE");
        fillDisk();
        rig.crash(Address.dynamicTable(table));

        assertThat(rig.dynamicTables().amend(read, row, "TRUE")).isEqualTo(stamp);
    }
}
