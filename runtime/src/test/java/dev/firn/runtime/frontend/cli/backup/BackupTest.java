package dev.firn.runtime.frontend.cli.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class BackupTest {
    @TempDir
    Path folder;

    private BackupOptions of(String data) {
        return CommandLine.populateCommand(
                new BackupOptions(), "--data", folder.resolve(data).toString());
    }

    @Test
    void aCopyIsRefusedWhereItWouldBeNestedOrOfferedToUsers() throws IOException {
        Files.createFile(Files.createDirectories(folder.resolve("live/journal")).resolve("journal.db"));
        Files.writeString(folder.resolve("live/format"), "firn data format 1\n");
        Path link = Files.createSymbolicLink(folder.resolve("link"), folder.resolve("live"));
        assertThatThrownBy(() -> of("live").backUp(link.resolve("inner"))).hasMessageContaining("outside each other");
        assertThatThrownBy(() -> of("live/inner").restore(link, false)).hasMessageContaining("outside each other");
        assertThat(folder.resolve("live/inner")).doesNotExist();

        Path config = Files.writeString(
                folder.resolve("firn.conf"), "firn.server.file-folders = [\"" + folder.resolve("drop") + "\"]");
        BackupOptions served = CommandLine.populateCommand(
                new BackupOptions(), "--data", link.toString(), "--config", config.toString());
        assertThatThrownBy(() -> served.backUp(folder.resolve("drop/monday"))).hasMessageContaining("file-folders");
        assertThat(folder.resolve("drop")).doesNotExist();
    }

    @Test
    void aFolderOfAnotherFormatIsNotBackedUp() throws IOException {
        Path journal = Files.createDirectories(folder.resolve("newer/journal"));
        Files.writeString(folder.resolve("newer/format"), "firn data format 3\n");
        assertThatThrownBy(() -> of("newer").backUp(folder.resolve("backup")))
                .hasMessageContaining("format that this release cannot read");
        assertThat(journal).isEmptyDirectory();
    }

    @Test
    void aBackupTakenUnderWritesRestoresToOneInstant() throws IOException {
        AtomicInteger acknowledged = new AtomicInteger();
        int before;
        try (Firn firn = Firn.open(folder.resolve("live"));
                Connection connection = firn.connect()) {
            connection.executeScript("""
                    CREATE TABLE sent (n INT); CREATE TABLE received (n INT); CREATE STAGE post;
                    COPY INTO @post FROM (SELECT 'letter');
                    CREATE DYNAMIC TABLE matched TARGET_LAG = '1 second' AS SELECT n FROM sent JOIN received USING (n)""");
            AtomicBoolean over = new AtomicBoolean();
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
                for (; !over.get(); acknowledged.incrementAndGet()) {
                    connection.executeScript(
                            "BEGIN; INSERT INTO sent VALUES (%1$d); INSERT INTO received VALUES (%1$d); COMMIT"
                                    .formatted(acknowledged.get()));
                }
            });
            org.awaitility.Awaitility.await()
                    .atMost(Duration.ofMinutes(2))
                    .until(() -> acknowledged.get() > 17 || writer.isDone());
            before = acknowledged.get();
            of("live").backUp(folder.resolve("backup"));
            over.set(true);
            writer.join();
            assertThatThrownBy(() -> of("live").backUp(folder.resolve("backup")))
                    .hasMessageContaining("already holds data");
        }
        assertThatThrownBy(() -> of("live").restore(folder.resolve("backup"), false))
                .hasMessageContaining("already holds data");
        assertThatThrownBy(() -> of("typo").backUp(folder.resolve("other"))).hasMessageContaining("holds no journal");

        of("restored").restore(folder.resolve("backup"), false);
        for (String copy : List.of("backup", "restored")) {
            assertThat(Files.getPosixFilePermissions(folder.resolve(copy)))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        }

        try (Firn firn = Firn.open(folder.resolve("restored"));
                Connection connection = firn.connect()) {
            connection.execute("ALTER DYNAMIC TABLE matched REFRESH");
            List<String> counts = connection
                    .execute(
                            "SELECT (SELECT COUNT(*) FROM sent), (SELECT COUNT(*) FROM received), COUNT(*), MAX(n) + 1 FROM matched")
                    .text()
                    .get(0);
            assertThat(counts).containsOnly(counts.get(0));
            assertThat(Integer.parseInt(counts.get(0))).isBetween(before, acknowledged.get());
            assertThat(connection
                            .execute("ALTER DYNAMIC TABLE matched VERIFY")
                            .text()
                            .get(0))
                    .startsWith("0", "0");
            assertThat(connection.execute("SELECT $1 FROM @post").text()).containsExactly(List.of("letter"));
        }
    }

    @Test
    void aCopyRunsNoTaskOrAlertUntilItIsToldTo() {
        try (Firn firn = Firn.open(folder.resolve("live"));
                Connection connection = firn.connect()) {
            connection.executeScript("""
                    CREATE TASK hourly SCHEDULE = '1 HOUR' AS SELECT 1;
                    CREATE TASK next AFTER hourly AS SELECT 2;
                    CREATE ALERT watch SCHEDULE = '60 MINUTE' IF (EXISTS (SELECT 1)) THEN SELECT 1;
                    ALTER TASK next RESUME; ALTER TASK hourly RESUME; ALTER ALERT watch RESUME;
                    CREATE TABLE sent (n INT);
                    CREATE TASK slow AS BEGIN INSERT INTO sent VALUES (1); CALL SYSTEM$WAIT((SELECT IFF(COUNT(*) = 1, 600, 0) FROM sent)); END;
                    EXECUTE TASK slow; EXECUTE TASK slow""");
            of("live").backUp(folder.resolve("backup"));
            connection.execute("SELECT SYSTEM$USER_TASK_CANCEL_ONGOING_EXECUTIONS('slow')");
        }
        of("trial").restore(folder.resolve("backup"), false);
        of("successor").restore(folder.resolve("backup"), true);

        assertThat(started("successor", "SELECT 1")).containsExactly("HOURLY", "NEXT", "WATCH");
        assertThat(started("backup", "SELECT 1")).isEmpty();
        assertThat(started("trial", "ALTER ALERT watch RESUME")).containsExactly("WATCH");
        try (Firn firn = Firn.open(folder.resolve("trial"));
                Connection connection = firn.connect()) {
            assertThat(started(connection)).as("at its second start").containsExactly("WATCH");
            assertThat(connection.execute("SHOW TASKS LIKE 'hourly'").toString())
                    .contains("RESTORED");
            assertThat(connection
                            .execute("SELECT name FROM TABLE(information_schema.task_history())"
                                    + " WHERE state IN ('SUCCEEDED', 'EXECUTING', 'SCHEDULED')")
                            .text())
                    .as("the run that was waiting")
                    .isEmpty();
        }
    }

    private List<String> started(String data, String statement) {
        try (Firn firn = Firn.open(folder.resolve(data));
                Connection connection = firn.connect()) {
            connection.execute(statement);
            return started(connection);
        }
    }

    private static List<String> started(Connection connection) {
        return Stream.of("TASKS", "ALERTS")
                .map(kind -> "SHOW " + kind + " ->> SELECT \"name\" FROM $1 WHERE \"state\" = 'started' ORDER BY 1")
                .flatMap(listing -> connection.execute(listing).text().stream())
                .map(row -> row.get(0))
                .toList();
    }
}
