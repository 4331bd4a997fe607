package dev.firn.actors.entity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import akka.actor.testkit.typed.javadsl.TestProbe;
import akka.actor.typed.ActorRef;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Cbor;
import dev.firn.actors.node.Rig;
import dev.firn.actors.protocol.CatalogMessage;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.LongReply;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.OffsetPage;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.Reply;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.persistence.journal.JournalEntry;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EntityBehaviorTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void thousandsOfReadsCanWaitForOneWrite() throws SQLException {
        ActorRef<Message> table = rig.abandon(Address.table(rig.table("ORDERS")));
        TestProbe<Reply<Done>> probe = rig.probe();
        Message write = new TableMessage.Inherit(new OffsetPage(new TreeMap<>()), probe.ref());
        table.tell(write);
        probe.receiveMessage().orThrow();

        try (Connection connection = DriverManager.getConnection(
                        "jdbc:sqlite:" + rig.folder().resolve("journal/journal.db") + "?busy_timeout=120000");
                Statement lock = connection.createStatement()) {
            lock.execute("BEGIN IMMEDIATE");
            table.tell(write);
            for (int i = 0; i < 5000; i++) {
                table.tell(new ReadMessage.Release("reader"));
            }
            table.tell(write);
        }
        assertThat(probe.receiveSeveralMessages(2)).extracting(Reply::orThrow).containsExactly(new Done(), new Done());
    }

    @Test
    void anActorWithAnEntryThatItCannotReadRefusesEverythingAndWritesNothing() {
        byte[] sealed = Cbor.encode(Map.of("seal", 1));
        refusedAfter("EVENT", false, "sealed/2", sealed, "format sealed/2");
        refusedAfter("FIELD", false, "sealed/1", Cbor.encode(Map.of("seal", 1, "more", 2)), "cannot be read");
        refusedAfter("SNAPSHOT", true, "state/99", sealed, "format state/99");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"UPDATE events SET payload = x'a0a0'", "UPDATE heads SET sequence = 1", "DELETE FROM events"})
    void anActorWithDamagedEntriesRefusesRequestsAndOthersGoOn(String damage) throws SQLException {
        String table = rig.table("DAMAGED");
        String other = rig.table("WHOLE");
        rig.insert(table);
        rig.crash(Address.table(table));
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:sqlite:" + rig.folder().resolve("journal/journal.db") + "?busy_timeout=120000");
                Statement statement = connection.createStatement()) {
            statement.execute(damage + " WHERE actor = '" + Address.table(table) + "'");
        }

        assertThatThrownBy(() -> rig.version(table))
                .isInstanceOfSatisfying(
                        SqlException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.DAMAGED))
                .hasMessageContaining("DAMAGED cannot be used. The journal is damaged");
        rig.insert(other);
    }

    @Test
    void aChangeOfTheCatalogInANewerFormatIsRefusedAsSuch() {
        long head = rig.messenger()
                .<CatalogMessage, CatalogMessage.Page>call(
                        Address.CATALOG, replyTo -> new CatalogMessage.Fetch(0, replyTo))
                .head();
        CatalogMessage.Entry newer = new CatalogMessage.Entry(
                "newer", head + 1, Cbor.encode(Map.of("format", 3, "put", "in another way")), null);
        rig.messenger()
                .<CatalogMessage, LongReply>call(Address.CATALOG, replyTo -> new CatalogMessage.Append(newer, replyTo));
        assertThatThrownBy(() -> rig.catalogs().current()).hasMessageContaining("format catalog/3");
    }

    private void refusedAfter(String name, boolean snapshot, String format, byte[] payload, String message) {
        String table = rig.table(name);
        Address<TableMessage> actor = Address.table(table);
        rig.insert(table);
        rig.crash(actor);
        long last = rig.events(actor) + (snapshot ? 0 : 1);
        JournalEntry entry = new JournalEntry(last, format, payload);
        (snapshot
                        ? rig.journal().saveSnapshot(actor.toString(), entry)
                        : rig.journal().append(actor.toString(), List.of(entry)))
                .join();

        assertThatThrownBy(() -> rig.insert(table)).hasMessageContaining(message);
        assertThatThrownBy(() -> rig.version(table)).hasMessageContaining(message);
        assertThat(rig.events(actor)).isEqualTo(last);
    }
}
