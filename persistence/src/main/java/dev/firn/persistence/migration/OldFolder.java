package dev.firn.persistence.migration;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Iterables;
import dev.firn.persistence.batch.ColumnRange;
import dev.firn.persistence.executor.Cancellation;
import dev.firn.persistence.executor.DuckDbSession;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Extent;
import dev.firn.persistence.manifest.Fragment;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.Positions;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.TableFolders;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.persistence.store.FileWorkers;
import dev.firn.persistence.store.Io;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Width;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Reads one table's files of format 1. They have no checksums, so only damage to their length or structure shows. */
record OldFolder(TableFolders folders, Executor executor, String table) {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String POSITION = Sql.field(Plan.Scan.POSITION);
    private static final String UNREADABLE = "cannot be read";
    private static final FileWorkers DELETERS = new FileWorkers(8);
    private static final int DELETED_AT_ONCE = 1024;
    private static final Pattern NAME =
            Pattern.compile("\\d{1,18}-[0-9a-f]{16}-[\\d-]+\\.(edit|manifest|rewrite|parquet(\\..*search)?)");

    private Path path(String name) {
        return folders.folder(table).resolve(name);
    }

    OldLayout.OldManifest manifest(OldVersion.Link link) {
        return description(link.manifest(), OldLayout.OldManifest.class);
    }

    OldLayout.OldRecord record(OldVersion.OldEdit edit) {
        CarriedText carried = edit.carried();
        if (carried == null) {
            return description(edit.name(), OldLayout.OldRecord.class);
        }
        List<OldFile.Rows> added = List.of(new OldFile.Rows(
                edit.name(), edit.inserted(), edit.bytes(), 0, edit.inserted() - 1, Map.of(), carried));
        return new OldLayout.OldRecord(Map.of(Layout.VISIBLE, new OldLayout.Part(added, Map.of())), added, List.of());
    }

    private <T> T description(String name, Class<T> type) {
        byte[] bytes = Io.get(() -> folders.store().require(path(name)), this::failure);
        return Io.get(
                () -> JSON.treeToValue(JSON.readTree(bytes).withObjectProperty("body"), type),
                e -> folders.store().damaged(path(name), UNREADABLE));
    }

    /** Runs the work with the files at hand. A bucket fetches them side by side. */
    <T> T holding(List<String> names, Io.Call<T> work) {
        try {
            Runnable giveBack = folders.store().borrow(Lists.map(names, this::path));
            try {
                for (String name : names) {
                    if (Files.notExists(path(name))) {
                        throw folders.store().damaged(path(name), Damage.LOST);
                    }
                }
                return work.call();
            } finally {
                giveBack.run();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Runs the executor on Parquet files. Its errors do not tell a damaged file from a full disk, but a scan does. */
    <T> T scanning(List<String> names, Supplier<T> work) {
        return holding(names, () -> {
            try {
                return work.get();
            } catch (SqlException e) {
                names.forEach(this::checkScannable);
                throw e;
            }
        });
    }

    private void checkScannable(String name) {
        try {
            query("SELECT max(hash(COLUMNS(*))) FROM " + parquet(name), ResultSet::next);
        } catch (SqlException e) {
            throw e.code() == ErrorCode.OUT_OF_RESOURCES ? e : folders.store().damaged(path(name), UNREADABLE);
        }
    }

    /** The rows of a file that was live. */
    Slice slice(OldFile live) {
        Extent positions = live.file().positions();
        return Slice.of(live.file().fragment(true), positions)
                .without(positions(live.deletes(), positions), live.rows());
    }

    /** The rows that an edit lists as deleted. A file written for the purpose has no range, and any order. */
    Slice deleted(OldFile gone) {
        if (gone.file().first() > 0) {
            return slice(gone);
        }
        Fragment rows = gone.file().fragment(false);
        ColumnRange range = rows.range(Plan.Scan.POSITION).orElseThrow();
        return Slice.of(
                rows,
                range.min() instanceof Long min && range.max() instanceof Long max
                        ? new Extent(min, max)
                        : stored(gone.file().name(), Extent.ALL).extent());
    }

    /** The positions of the rows that count. */
    Positions positions(Slice slice) {
        Positions all = slice.fragment() instanceof DataFile file && file.stores(Plan.Scan.POSITION)
                ? stored(file.name(), slice.positions())
                : Positions.of(List.of(slice.positions()));
        return all.minus(slice.removed());
    }

    Positions positions(OldFile.Deletes deletes, Extent within) {
        Positions.Builder all = new Positions.Builder();
        deletes.positions().forEach(all::add);
        deletes.spans().forEach(span -> all.add(span.first(), span.last()));
        deletes.files().forEach(name -> all.add(stored(name, within)));
        return all.build().within(within);
    }

    private Positions stored(String name, Extent within) {
        String sql = "SELECT " + POSITION + " FROM " + parquet(name) + " WHERE " + POSITION + " BETWEEN "
                + within.first() + " AND " + within.last();
        return scanning(
                List.of(name),
                () -> query(sql, rows -> {
                    Positions.Builder found = new Positions.Builder();
                    while (rows.next()) {
                        found.add(rows.getLong(1));
                    }
                    return found.build();
                }));
    }

    private String parquet(String name) {
        return "read_parquet(" + Sql.path(path(name).toString()) + ", hive_partitioning = false)";
    }

    private <T> T query(String sql, DuckDbSession.Reader<T> reader) {
        return executor.run(
                Executor.Size.SMALL,
                new Cancellation(),
                Width.WIDE,
                workspace -> workspace.duckDb().query(sql, reader));
    }

    /** Gives an old file a second name, with its checksum. Its bytes stay where they are. */
    Slice linked(Slice slice, WriteAttempt attempt) {
        if (!(slice.fragment() instanceof DataFile old)
                || FileChecksum.in(old.name()).isPresent()) {
            return slice;
        }
        Path file = path(old.name());
        String name = holding(List.of(old.name()), () -> {
            if (Files.size(file) != old.bytes()) {
                throw folders.store().damaged(file, "has another length than was written");
            }
            String checked = FileChecksum.named(attempt.newName() + ".parquet", FileChecksum.of(file));
            folders.store().share(file, path(checked));
            return checked;
        });
        DataFile renamed = new DataFile(name, old.rows(), old.bytes(), old.columns(), old.ordered());
        return Slice.of(renamed, slice.positions())
                .without(slice.removed(), slice.rows())
                .retiredIn(slice.retired());
    }

    /** No file of format 2 has such a name, so this is safe whenever it runs. */
    void deleteOldFiles() {
        List<String> names =
                Lists.filter(folders.list(table), name -> NAME.matcher(name).matches());
        for (List<String> some : Iterables.partition(names, DELETED_AT_ONCE)) {
            Io.run(() -> DELETERS.forEach(Lists.map(some, this::path), folders.store()::delete), this::failure);
        }
    }

    private SqlException failure(IOException cause) {
        return Io.failure(
                cause,
                "Could not use " + folders.folder(table) + " (" + cause.getMessage()
                        + "). Check the store and its free space, and start again.");
    }
}
