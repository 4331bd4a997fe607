package dev.firn.loadtests.scale;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.store.FolderStore;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/** A running node's data folder, seen from outside. Sizes are in bytes. */
record MeasuredFolder(Path data) {
    long total() {
        return size(data);
    }

    long tables() {
        return size(data.resolve("tables"));
    }

    long inboxes() {
        return size(data.resolve("local/node/inboxes"));
    }

    /** The number of files of the table that has the most. */
    long mostFiles() {
        Path tables = data.resolve("tables");
        return files(tables).stream()
                .collect(Collectors.groupingBy(file -> tables.relativize(file).getName(0), Collectors.counting()))
                .values()
                .stream()
                .reduce(0L, Math::max);
    }

    /** The journal's payloads, without the histories of queries and refreshes. */
    long journalWithoutHistories() {
        String sizes = """
                SELECT (SELECT total(length(payload)) FROM snapshots) + (SELECT total(length(payload)) FROM commits)
                  + (SELECT total(length(payload)) FROM events WHERE actor NOT LIKE 'history-%' AND actor NOT LIKE 'dynamic-%')""";
        try (var journal = openJournal();
                var statement = journal.createStatement();
                ResultSet sum = statement.executeQuery(sizes)) {
            return sum.next() ? sum.getLong(1) : 0;
        } catch (SQLException e) {
            throw new IllegalStateException("The journal cannot be measured.", e);
        }
    }

    /** Makes another folder hold what a crash would leave of this one. The node must be idle. */
    void copyTo(Path other) {
        try (var journal = openJournal();
                var statement = journal.createStatement()) {
            Path folder = Files.createDirectories(other.resolve("journal"));
            statement.executeUpdate("backup to \"" + folder.resolve("journal.db") + "\"");
            List<Path> stored = Lists.concat(files(data.resolve("tables")), files(data.resolve("catalog")));
            for (Path file : Lists.concat(stored, List.of(data.resolve("format"), data.resolve("deployment")))) {
                Path copy = other.resolve(data.relativize(file));
                Files.createDirectories(requireNonNull(copy.getParent()));
                new FolderStore().share(file, copy);
            }
        } catch (SQLException | IOException e) {
            throw new IllegalStateException("The data folder cannot be copied.", e);
        }
    }

    private java.sql.Connection openJournal() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:sqlite:" + data.resolve("journal/journal.db").toUri() + "?mode=ro");
    }

    private static long size(Path folder) {
        return Lists.sum(files(folder), file -> file.toFile().length());
    }

    private static List<Path> files(Path folder) {
        try {
            return new FolderStore().walk(folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
