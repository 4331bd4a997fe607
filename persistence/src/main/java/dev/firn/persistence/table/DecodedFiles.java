package dev.firn.persistence.table;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.firn.persistence.batch.RowBatch;
import dev.firn.persistence.batch.StoredTimes;
import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.batch.VectorDecoder;
import dev.firn.persistence.executor.BatchQuery;
import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.TableFolders;
import dev.firn.persistence.store.Io;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.VectorTable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A node's cache of row groups as the inline executor's vectors: the hidden state and the small inputs that refreshes
 * keep reading. Files never change, so nothing in it is ever stale. DuckDB decodes a row group once scans of it have cost
 * about as much as that does.
 */
public final class DecodedFiles {
    private static final long BUDGET = Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 8);

    /** A file of up to so many rows counts as one row group, which spares reading its footer. */
    static final int SMALL_FILE = Executor.INLINE_ROWS;

    /** Decoding so many values costs about as much as a step on DuckDB, with the copies of its inputs and its result. */
    private static final long VALUES_A_STEP = 262_144;

    /** New rows are read whole by each consumer once or twice, and small state again and again. */
    private static final int OFTEN = 4;

    private static final int ENTRY_BYTES = 256;

    private record Place(Path file, long firstRow) {}

    /** A field as a scan reads it. */
    private record Typed(int field, SqlType type) {}

    /** What is known of one row group. */
    final class Page {
        private final Place place;
        private final RowGroup group;
        private final Map<Typed, ColumnVector> columns = new ConcurrentHashMap<>();
        private final AtomicInteger asks = new AtomicInteger();
        private final AtomicLong bytes = new AtomicLong(ENTRY_BYTES);

        /** The fields of the scans that have looked up keys in it, or keep reading it. */
        private final Set<Typed> sought = ConcurrentHashMap.newKeySet();

        /** Fields that together took too many bytes. */
        private final Set<Set<Integer>> tooLong = ConcurrentHashMap.newKeySet();

        private Page(Place place, RowGroup group) {
            this.place = place;
            this.group = group;
        }

        Path file() {
            return place.file();
        }

        /** Notes that a scan wants it, and says whether it is worth decoding by now. */
        boolean ask(Plan.Scan scan, boolean byKey) {
            if (byKey || asks.get() >= OFTEN) {
                sought.addAll(typed(scan));
            }

            long rent = asks.updateAndGet(before -> Math.max(before, before + 1)) * VALUES_A_STEP;
            return tooLong.stream().noneMatch(scan.fields()::containsAll)
                    && (!columns.isEmpty() || rent >= values(scan));
        }

        private long values(Plan.Scan scan) {
            return group.rows().rows() * scan.fields().size();
        }

        /** A small row group is decoded for all of the scan's fields at once, and a large one a field at a time. */
        ColumnVector column(Workspace workspace, Plan.Scan scan, int field, SqlType type) {
            Typed wanted = new Typed(field, type);
            ColumnVector known = columns.get(wanted);
            if (known != null) {
                return known;
            }
            Set<Typed> fields = new HashSet<>(Set.of(wanted));
            if (values(scan) <= VALUES_A_STEP) {
                fields.addAll(typed(scan));
            }
            decode(workspace, fields);
            return requireNonNull(columns.get(wanted));
        }

        private void decode(Workspace workspace, Set<Typed> wanted) {
            Map<Integer, StoredType> stored = group.rows().types();
            List<Typed> missing =
                    Lists.filter(wanted, each -> stored.containsKey(each.field()) && !columns.containsKey(each));
            if (missing.isEmpty()) {
                return;
            }
            Set<Integer> ids = Set.copyOf(Lists.flatMap(
                    missing,
                    each -> each.field() > 0
                            ? List.of(each.field(), StoredTimes.nanosField(each.field()))
                            : List.of(each.field())));
            Map<Integer, StoredType> types = new TreeMap<>(Maps.filterKeys(stored, ids::contains));
            long rows = group.rows().rows();
            workspace.borrow(List.of(place.file()));
            String sql = "SELECT "
                    + Lists.join(
                            ", ",
                            types.entrySet(),
                            column -> "CAST(" + Sql.field(column.getKey()) + " AS "
                                    + column.getValue().physical() + ")")
                    + " FROM read_parquet(" + Sql.path(place.file().toString())
                    + ", hive_partitioning = false) WHERE file_row_number BETWEEN " + place.firstRow() + " AND "
                    + (place.firstRow() + rows - 1);
            RowBatch batch = new BatchQuery(sql, types)
                    .read(workspace, (int) rows, BUDGET / 16)
                    .orElse(null);
            if (batch == null || batch.rows() != rows) {
                tooLong.add(Set.copyOf(Lists.filter(Lists.map(missing, Typed::field), field -> field > 0)));

                throw BeyondInline.size();
            }
            keep(Maps.toMap(missing, each -> VectorDecoder.decode(batch, each.field(), each.type(), null)));
        }

        private void keep(Map<Typed, ColumnVector> vectors) {
            vectors.forEach((field, vector) -> {
                if (columns.put(field, vector) == null) {
                    bytes.addAndGet(vector.bytes() + ENTRY_BYTES);
                }
            });
            // Putting it again weighs it again.
            cache.put(place, this);
        }
    }

    private record Footer(List<RowGroup> groups) {}

    private final TableFolders folders;

    /** Pages by their place, and footers by their file. */
    private final Cache<Object, Object> cache = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(BUDGET)
            .weigher((key, value) -> Ints.saturatedCast(weight(value)))
            .expireAfterAccess(Duration.ofMinutes(5))
            .build();

    DecodedFiles(TableFolders folders) {
        this.folders = folders;
    }

    private static List<Typed> typed(Plan.Scan scan) {
        return Lists.concat(
                Lists.zip(scan.fields(), scan.columns(), (id, column) -> new Typed(id, column.type())),
                Lists.map(Plan.Scan.LOCATORS, locator -> new Typed(locator, SqlType.COUNT)));
    }

    private static long weight(Object value) {
        return value instanceof Page page
                ? page.bytes.get()
                : Lists.sum(
                        ((Footer) value).groups(),
                        group -> (long) ENTRY_BYTES * group.rows().columns().size());
    }

    /** About how much of the heap it takes. */
    public long bytes() {
        return Lists.sum(cache.asMap().values(), DecodedFiles::weight);
    }

    void dropExpired() {
        cache.cleanUp();
    }

    private Path path(String table, DataFile file) {
        return folders.folder(table).resolve(file.name());
    }

    List<RowGroup> groups(Workspace workspace, String table, DataFile file) {
        if (file.rows() <= SMALL_FILE) {
            return List.of(RowGroup.whole(file));
        }
        Path path = path(table, file);
        if (cache.getIfPresent(path) instanceof Footer known) {
            return known.groups();
        }
        workspace.borrow(List.of(path));
        List<RowGroup> groups = RowGroup.of(
                file, Io.get(() -> ParquetFooter.read(path), e -> new BeyondInline("a file that cannot be read")));
        cache.put(path, new Footer(groups));
        return groups;
    }

    Page page(String table, RowGroup group) {
        Place place = new Place(path(table, group.rows()), group.firstRow());
        return (Page) cache.asMap().computeIfAbsent(place, absent -> new Page(place, group));
    }

    /** Keeps the vectors that a small file has been written from, since consumers are about to read it. */
    void written(String table, DataFile file, List<Integer> fields, VectorTable rows) {
        if (file.rows() <= SMALL_FILE) {
            List<Typed> typed = Lists.zip(fields, rows.columns(), (field, vector) -> new Typed(field, vector.type()));
            page(table, RowGroup.whole(file)).keep(Lists.pair(typed, rows.columns()));
        }
    }

    /**
     * Decodes the newest rows of a file that has just been written, as far as fields have been sought in the files that it
     * follows or replaces. So neither a checkpoint nor a merge sends the next refresh to DuckDB.
     */
    void inherit(Workspace workspace, String table, List<Slice> earlier, DataFile file) {
        Set<Typed> read = new HashSet<>();
        for (DataFile before : Lists.ofType(Lists.map(earlier, Slice::fragment), DataFile.class)) {
            Path path = path(table, before);
            List<RowGroup> groups =
                    cache.getIfPresent(path) instanceof Footer known ? known.groups() : List.of(RowGroup.whole(before));
            if (cache.getIfPresent(new Place(path, Lists.last(groups).firstRow())) instanceof Page page) {
                read.addAll(page.sought);
            }
        }
        try {
            if (!read.isEmpty()) {

                page(table, Lists.last(groups(workspace, table, file))).decode(workspace, read);
            }
        } catch (BeyondInline tooLong) {
            // Scans will then use DuckDB.
        }
    }

    /** Frees what it has of a file that is deleted. */
    void forget(String table, String name) {
        Path path = folders.folder(table).resolve(name);
        if (cache.asMap().remove(path) instanceof Footer known) {
            known.groups().forEach(group -> cache.invalidate(new Place(path, group.firstRow())));
        }
        cache.invalidate(new Place(path, 0));
    }
}
