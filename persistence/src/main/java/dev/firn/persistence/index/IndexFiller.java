package dev.firn.persistence.index;

import dev.firn.persistence.executor.Executor;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.persistence.manifest.TableImage;
import dev.firn.persistence.version.Version;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.vector.KeyTable;
import dev.firn.planner.vector.VectorTable;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.rocksdb.RocksDBException;

/** Adds the rows that an index lacks: all of them in a build, and afterwards those of the latest commits. */
record IndexFiller(Indexing indexing, IndexFeed feed, KeyIndex index, IndexEntries entries) {

    /** The index is not worth having, for a reason that monitoring shows. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Refusal(String reason) {
            super(reason);
        }
    }

    /** After each file, {@code progress} is told how many rows the part has. */
    void fill(Version version, LongConsumer progress) {
        IndexShape shape = index.shape;
        TableImage image = feed.image(version);
        Standpoint state = Standpoint.of(version, shape.part(), image);
        Coverage.Mark last = index.coverage.last();
        if (!state.committed() || state.sequence() <= last.sequence()) {
            return;
        }
        List<Slice> lacking = Lists.filter(image.layout().live(shape.part()), slice -> slice.last() >= last.position());
        List<List<Slice>> pieces = Lists.plus(
                Lists.map(Lists.filter(lacking, slice -> !slice.isInline()), List::of),
                Lists.filter(lacking, Slice::isInline));
        for (List<Slice> piece : Lists.filter(pieces, some -> !some.isEmpty())) {
            add(RowSet.of(shape.table(), piece).from(last.position()));
            progress.accept(image.layout().rows(shape.part()));
        }
        index.coverage.filledFrom(state);
    }

    /** Work that runs again only writes the same entries again. */
    private void add(RowSet rows) {
        index.rows.addAndGet(indexing.executor().run(Executor.Size.SMALL, index.dropped, workspace -> {
            AtomicLong added = new AtomicLong();
            workspace.forEachBatch(index.shape.rows(workspace.attach(feed.source(workspace, rows))), batch -> {
                if (index.rows.get() + added.getAndAdd(batch.rows()) == 0) {
                    requireManyKeys(batch);
                }
                try {
                    entries.put(index.shape.key(), batch);
                } catch (RocksDBException e) {
                    throw new Refusal("It could not be written: " + e.getMessage());
                }
            });
            return added.get();
        }));
    }

    /** Keys that only repeat because the rows are sorted by them change seldom from one row to the next. */
    private void requireManyKeys(VectorTable sample) {
        int fewest = indexing.settings().fewestKeys();
        KeyTable keys =
                new KeyTable(sample.columns().subList(0, index.shape.key().size()), sample.rows());
        long changes = IntStream.range(1, sample.rows())
                .filter(row -> keys.group(row) != keys.group(row - 1))
                .count();
        if (!index.shape.ordered() && keys.size() < fewest && changes > 4L * fewest) {
            throw new Refusal("Its key has so few values that a scan is as quick.");
        }
    }
}
