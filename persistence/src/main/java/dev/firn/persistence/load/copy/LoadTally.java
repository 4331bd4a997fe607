package dev.firn.persistence.load.copy;

import dev.firn.persistence.load.format.CopyOptions;
import dev.firn.persistence.load.read.FieldSelection;
import dev.firn.persistence.load.read.ReadPass;
import dev.firn.persistence.load.read.RecordError;
import dev.firn.persistence.load.stage.StagedFile;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Counts each file's records and faults during one pass, and keeps the earliest faults. */
final class LoadTally implements ReadPass.Listener {
    private static final Comparator<RecordError> ORDER =
            Comparator.comparingInt(RecordError::file).thenComparingLong(RecordError::row);

    private final LoadRequest load;
    private final List<StagedFile> files;
    private final Consumer<String> progress;
    private final Consumer<RecordError> watcher;
    private final long[] records;
    private final long[] errors;
    private final BitSet unreadable = new BitSet();
    private final Map<Integer, RecordError> first = new TreeMap<>();
    private final TreeSet<RecordError> earliest = new TreeSet<>(ORDER);
    private final int kept;

    /**
     * Starts a pass.
     *
     * @param kept how many faults {@link #earliest} may give
     * @param watcher hears each fault, and may throw to stop the pass
     */
    LoadTally(
            LoadRequest load,
            List<StagedFile> files,
            int kept,
            Consumer<String> progress,
            Consumer<RecordError> watcher) {
        this.load = load;
        this.files = files;
        this.kept = kept;
        this.progress = progress;
        this.watcher = watcher;
        this.records = new long[files.size()];
        this.errors = new long[files.size()];
    }

    @Override
    public void starting(int file) {
        progress.accept("Reading file " + (file + 1) + " of " + files.size());
    }

    @Override
    public void fault(RecordError found) {
        boolean placed = load.selection() instanceof FieldSelection.ByPlace selection
                && selection.exact()
                && found.column() == null
                && found.field() > 0
                && found.field() <= selection.width();
        RecordError fault =
                placed ? found.in(load.columns().get(found.field() - 1).name()) : found;
        watcher.accept(fault);
        errors[fault.file()]++;
        if (fault.row() == 0) {
            unreadable.set(fault.file());
        }
        first.merge(fault.file(), fault, BinaryOperator.minBy(ORDER));
        earliest.add(fault);
        if (earliest.size() > kept) {
            earliest.pollLast();
        }
    }

    /** Counts faults that come too late in their file to be worth describing. */
    void moreFaults(int file, long count) {
        errors[file] += count;
    }

    @Override
    public void counted(int file, long count) {
        records[file] = count;
    }

    int kept() {
        return kept;
    }

    long records(int file) {
        return records[file];
    }

    List<RecordError> earliest() {
        return List.copyOf(earliest);
    }

    /** The files that are skipped entirely. */
    List<Integer> failed() {
        return IntStream.range(0, files.size()).filter(this::fails).boxed().toList();
    }

    private boolean fails(int file) {
        return unreadable.get(file) || errors[file] >= Math.min(limit(file), Math.max(1, records[file]));
    }

    private long limit(int file) {
        return CopyOptions.onError(load.options()).errorLimit(records[file]);
    }

    List<FileReport> reports(ReadPass reading) {
        Map<Integer, RecordError> faults = reading.pinpoint(List.copyOf(first.values())).stream()
                .collect(Collectors.toMap(RecordError::file, fault -> fault));
        return IntStream.range(0, files.size())
                .mapToObj(file -> new FileReport(
                        files.get(file),
                        fails(file)
                                ? FileReport.Status.LOAD_FAILED
                                : errors[file] > 0 ? FileReport.Status.PARTIALLY_LOADED : FileReport.Status.LOADED,
                        records[file],
                        fails(file) ? 0 : records[file] - errors[file],
                        limit(file),
                        errors[file],
                        faults.get(file)))
                .toList();
    }
}
