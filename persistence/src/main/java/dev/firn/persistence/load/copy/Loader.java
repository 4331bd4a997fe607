package dev.firn.persistence.load.copy;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.load.format.CopyOptions;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.OnError;
import dev.firn.persistence.load.read.ReadPass;
import dev.firn.persistence.load.read.RecordError;
import dev.firn.persistence.load.read.Records;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.version.Edit;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Logic;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.SortKey;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads files into one edit of a table. It first assumes that every record is good, which needs no line numbers and
 * lets DuckDB read most files itself. Only when that fails does a second pass number the records and find the bad ones.
 */
public record Loader(Workspace workspace, LoadRequest load, List<StagedFile> files, Consumer<String> progress) {
    /** How many faults VALIDATION_MODE lists. */
    public static final int MAX_LISTED_FAULTS = 10_000;

    /** Writes rows that have the load's columns, and discards an edit that turns out to be wrong. */
    public interface Table {
        Optional<Edit> write(Plan rows);

        void discard(Edit written);
    }

    /** The edit is yet to be committed. */
    public record Loaded(List<FileReport> reports, Optional<Edit> written) {}

    /** Ends the optimistic pass. */
    private static final class FaultSeen extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    public Loaded into(Table table) {
        return optimistically(table).orElseGet(() -> carefully(table));
    }

    private Optional<Loaded> optimistically(Table table) {
        LoadTally tally = new LoadTally(load, files, 1, progress, fault -> {
            abortOn(fault);
            throw new FaultSeen();
        });
        ReadPass pass = pass(tally, load.needsRowNumbers());
        Conversion conversion = new Conversion(load);
        List<Records> groups;
        try {
            groups = Lists.map(pass.records(), records -> conversion.prepared(load.selected(records, files)));
        } catch (FaultSeen e) {
            return Optional.empty();
        }
        try {
            return write(
                    table,
                    Lists.map(groups, group -> group.with(conversion.values(group, false))),
                    tally.reports(pass));
        } catch (SqlException e) {
            // The executor has no one kind of error for a damaged page of Parquet.
            boolean damaged = load.format().type() == FileFormat.Type.PARQUET
                    && (e.code() == ErrorCode.INTERNAL || e.code() == ErrorCode.STORAGE);
            if (e.code().causedByData() || damaged) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Loaded carefully(Table table) {
        LoadTally tally = new LoadTally(load, files, 1, progress, this::abortOn);
        ReadPass pass = pass(tally, true);
        List<Records> screened = screened(pass, tally);
        List<Records> kept = tally.failed().isEmpty()
                ? screened
                : Lists.map(
                        screened,
                        group -> group.where(Logic.NOT.of(Logic.IN.of(Lists.<Expr>concat(
                                List.of(group.file()), Lists.map(tally.failed(), file -> Expr.Literal.count(file)))))));
        return write(table, kept, tally.reports(pass))
                .orElseThrow(
                        () -> new SqlException(
                                ErrorCode.INVALID_STATEMENT,
                                "The rows read differently each time, so nothing was loaded. Check the SELECT for random values."));
    }

    /** The faults of the files, in order, without loading anything. */
    public List<RecordError> faults() {
        LoadTally tally = new LoadTally(load, files, MAX_LISTED_FAULTS, progress, fault -> {});
        ReadPass pass = pass(tally, true);
        screened(pass, tally);
        return pass.pinpoint(tally.earliest());
    }

    /** The first rows as they would load. It fails at a fault among them. */
    public List<List<@Nullable Object>> firstRows(long count) {
        LoadTally tally = new LoadTally(load, files, 1, progress, fault -> {});
        List<Records> groups = screened(pass(tally, true), tally);
        for (RecordError fault : tally.earliest()) {
            if (IntStream.range(0, fault.file()).mapToLong(tally::records).sum() + fault.row() <= count) {
                throw fault.failure(files.get(fault.file()), "");
            }
        }
        if (groups.isEmpty()) {
            return List.of();
        }
        Records all = union(groups);
        List<SortKey> order = Lists.map(all.locators(), SortKey::ascending);
        return workspace.rows(Plans.select(new Plan.Sort(all.plan(), order, 0, count), all.fields()));
    }

    private List<Records> screened(ReadPass pass, LoadTally tally) {
        List<Records> groups = pass.records();
        progress.accept("Looking for bad rows");
        return Lists.map(groups, new ConversionCheck(workspace, load, files, tally)::screen);
    }

    private ReadPass pass(LoadTally tally, boolean numbered) {
        return new ReadPass(workspace, load.format(), load.settings(), load.selection(), files, numbered, tally);
    }

    private void abortOn(RecordError fault) {
        if (CopyOptions.onError(load.options()).action() == OnError.Action.ABORT_STATEMENT) {
            requireUnchanged();
            throw fault.failure(
                    files.get(fault.file()),
                    " Nothing was loaded; ON_ERROR = " + (fault.row() == 0 ? "SKIP_FILE" : "CONTINUE")
                            + " would load the rest.");
        }
    }

    /** Nothing if the executor did not read as many rows as were counted. */
    private Optional<Loaded> write(Table table, List<Records> groups, List<FileReport> reports) {
        long expected = Lists.sum(reports, FileReport::rowsLoaded);
        progress.accept(String.format(Locale.ROOT, "Writing %,d rows", expected));
        Optional<Edit> written = Optional.empty();
        if (expected > 0) {
            Records all = union(groups);
            written = table.write(Plans.select(all.plan(), all.fields()));
        }
        boolean sound = written.map(edit -> edit.inserted()).orElse(0L) == expected
                && files.stream().allMatch(StagedFile::unchanged);
        if (!sound) {
            written.ifPresent(table::discard);
            requireUnchanged();
        }
        return sound ? Optional.of(new Loaded(reports, written)) : Optional.empty();
    }

    private static Records union(List<Records> groups) {
        return new Records(Plans.unionAll(Lists.map(groups, Records::plan)));
    }

    private void requireUnchanged() {
        for (StagedFile file : files) {
            if (!file.unchanged()) {
                throw new SqlException(
                        ErrorCode.BAD_FILE,
                        "File '" + file.shown() + "' changed while it was being read, so nothing was loaded. Load it"
                                + " once it is complete.");
            }
        }
    }
}
