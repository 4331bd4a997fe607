package dev.firn.persistence.table;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Deletes;
import dev.firn.persistence.manifest.EditRecord;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.LiveFile;
import dev.firn.persistence.manifest.WriteAttempt;
import dev.firn.persistence.version.Edit;
import dev.firn.persistence.version.Written;
import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.type.Field;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds one edit of a table: writes its files, and finishes by making them durable. */
public final class EditWriter implements AutoCloseable {
    /** Up to this many deleted positions are listed in the edit, which spares every scan a file. */
    private static final int MOST_LISTED = 2048;

    /** Rows with the field that each of their columns is stored as. */
    public record Rows(Plan plan, List<Integer> fields) {
        public Column column(int field) {
            return plan.columns().get(fields.indexOf(field));
        }

        Rows without(Integer... unwanted) {
            List<Integer> kept = Lists.minus(fields, List.of(unwanted));
            return new Rows(Plans.select(plan, Lists.map(kept, this::column)), kept);
        }
    }

    private final Workspace workspace;
    private final WriteAttempt attempt;
    private final ParquetWriter parquet;
    private final List<Field> visibleFields;
    private final Map<Integer, EditRecord.PartEdit> parts = new TreeMap<>();
    private final List<DataFile> inserted = new ArrayList<>();
    private final List<LiveFile> deleted = new ArrayList<>();
    private long positions;
    private long bytes;

    EditWriter(Workspace workspace, WriteAttempt attempt, List<Field> visibleFields, Tuning tuning) {
        this.workspace = workspace;
        this.attempt = attempt;
        this.visibleFields = visibleFields;
        parquet = new ParquetWriter(workspace, attempt, tuning);
    }

    /**
     * Adds rows, and gives their files. Where they have a {@link Plan.Scan#ROW_ID} field, a NULL in it asks for a new id.
     *
     * @param few whether they are known to suit one file
     */
    public List<DataFile> add(int part, Rows rows, boolean few) {
        List<DataFile> files = write(part, rows, few);
        if (part == Layout.VISIBLE) {
            inserted.addAll(files);
        }
        return files;
    }

    /** Writes rows again under their row ids. With {@link #forget}, it changes hidden columns without a visible change. */
    public void restate(Rows rows) {
        write(Layout.VISIBLE, rows, false);
    }

    private List<DataFile> write(int part, Rows rows, boolean oneFile) {
        List<DataFile> files = new ArrayList<>();
        for (DataFile file : parquet.write(rows.plan(), rows.fields(), oneFile)) {
            files.add(file.spanning(positions, positions + file.rows() - 1));
            positions += file.rows();
            bytes += file.bytes();
        }
        merge(part, files, Map.of());
        return files;
    }

    /**
     * Removes rows that a scan found. The plan is run more than once, so it should read a temporary table.
     *
     * @param rows with position and file; for the visible part also the row id and every visible field
     * @param atMost an upper bound on their number
     */
    public long remove(int part, Rows rows, long atMost) {
        Column file = rows.column(Plan.Scan.FILE);
        Column position = rows.column(Plan.Scan.POSITION);
        Map<Long, Deletes> deletes = new TreeMap<>();
        if (atMost <= MOST_LISTED) {
            Map<Long, List<Long>> listed = new TreeMap<>();
            workspace.forEachRow(
                    Plans.select(rows.plan(), List.of(file, position)),
                    row -> listed.computeIfAbsent(number(row, 0), key -> new ArrayList<>())
                            .add(number(row, 1)));
            listed.forEach((key, found) -> deletes.put(key, Deletes.listed(found)));
            if (!listed.isEmpty() && part == Layout.VISIBLE) {
                writeRemoved(part, rows);
            }
        } else {
            List<String> names = Lists.map(writeRemoved(part, rows), DataFile::name);
            Plan counts = new Plan.Aggregate(rows.plan(), List.of(file), List.of(Assignment.count("rows")));
            workspace.forEachRow(counts, row -> deletes.put(number(row, 0), Deletes.inFiles(number(row, 1), names)));
        }
        merge(part, List.of(), deletes);
        return Lists.sum(deletes.values(), Deletes::rows);
    }

    private List<DataFile> writeRemoved(int part, Rows rows) {
        Rows kept = part == Layout.VISIBLE
                ? rows.without(Plan.Scan.FILE)
                : new Rows(
                        Plans.select(rows.plan(), List.of(rows.column(Plan.Scan.POSITION))),
                        List.of(Plan.Scan.POSITION));
        List<DataFile> files = parquet.write(kept.plan(), kept.fields(), true);
        files.forEach(file -> bytes += file.bytes());
        if (part == Layout.VISIBLE) {
            files.forEach(file -> deleted.add(LiveFile.whole(file)));
        }
        return files;
    }

    /** Removes every row of some files, without reading them. */
    public void clear(int part, List<LiveFile> files) {
        forget(part, files);
        if (part == Layout.VISIBLE) {
            deleted.addAll(files);
        }
    }

    /** Drops files without telling consumers, in place of any earlier removal from them. */
    public void forget(int part, List<LiveFile> files) {
        merge(
                part,
                List.of(),
                files.stream().collect(Collectors.toMap(live -> live.file().first(), LiveFile::allRows)));
    }

    private void merge(int part, List<DataFile> added, Map<Long, Deletes> deletes) {
        if (added.isEmpty() && deletes.isEmpty()) {
            return;
        }
        EditRecord.PartEdit earlier = parts.getOrDefault(part, new EditRecord.PartEdit(List.of(), Map.of()));
        Map<Long, Deletes> all = new TreeMap<>(earlier.deletes());
        all.putAll(deletes);
        parts.put(part, new EditRecord.PartEdit(Lists.concat(earlier.added(), added), all));
    }

    /** The edit, ready to commit; nothing if it changes no row. */
    public Optional<Written> finish() {
        return finish(true);
    }

    /** Can also encode a small change as Arrow, for consumers' inboxes. */
    public Optional<Written> finish(boolean withRows) {
        if (parts.isEmpty()) {
            return Optional.empty();
        }
        EditRecord record = new EditRecord(parts, inserted, deleted);
        Edit edit = new Edit(
                attempt.describe("edit", record),
                attempt.startedAt(),
                0,
                positions,
                Lists.sum(inserted, DataFile::rows),
                Lists.sum(deleted, LiveFile::rows),
                bytes);
        Written written = new Written(
                edit,
                withRows
                        ? ArrowChanges.encode(workspace, attempt.folder(), visibleFields, edit, record)
                                .orElse(null)
                        : null);
        attempt.finish();
        return Optional.of(written);
    }

    private static long number(List<@Nullable Object> row, int index) {
        return ((BigDecimal) Objects.requireNonNull(row.get(index))).longValueExact();
    }

    @Override
    public void close() {
        attempt.close();
    }
}
