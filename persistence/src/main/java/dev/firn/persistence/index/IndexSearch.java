package dev.firn.persistence.index;

import com.google.common.math.IntMath;
import dev.firn.persistence.executor.Workspace;
import dev.firn.planner.change.KeyLookup;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.ColumnVector;
import dev.firn.planner.vector.VectorTable;
import dev.firn.planner.vector.Vectors;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.rocksdb.RocksDBException;

/**
 * Reads what some probes ask of one index, unless that is more than a scan would be worth.
 *
 * @param reach the position below which the index has the reader's rows
 * @param fields those wanted of each row
 */
record IndexSearch(
        KeyIndexes indexes,
        KeyIndex index,
        KeyMatch match,
        Workspace workspace,
        IndexReader reader,
        long reach,
        List<IndexedField> fields) {

    /** Rows, with how many entries and bytes were read for them. */
    record Read(VectorTable rows, long entries, long bytes) {}

    /** A seek mostly waits for memory or the disk, so from so many on, cores share them. */
    private static final int KEYS_A_CORE = 200;

    private static final int MOST_CORES = Math.min(4, Runtime.getRuntime().availableProcessors());

    /** Nothing if it would take more entries than allowed, or the index has been lost. */
    Optional<Read> read(List<KeyMatch.Stretch> stretches, long allowance) {
        // Ordered stretches can overlap, and a row must come once.
        int cores = match.isOrdered() ? 1 : Math.min(MOST_CORES, stretches.size() / KEYS_A_CORE);
        if (cores <= 1) {
            return walk(stretches, allowance, 1);
        }
        reader.prepare();
        List<Read> shares = com.google.common.collect.Lists.partition(
                        stretches, IntMath.divide(stretches.size(), cores, RoundingMode.UP))
                .parallelStream()
                .flatMap(share -> walk(share, allowance / cores, cores).stream())
                .toList();
        return shares.size() < cores ? Optional.empty() : Optional.of(joined(shares));
    }

    private Read joined(List<Read> shares) {
        List<ColumnVector> columns = Lists.generate(
                fields.size(),
                i -> Vectors.concat(
                        fields.get(i).type(),
                        Lists.map(shares, share -> share.rows.columns().get(i))));
        return new Read(
                new VectorTable(columns, (int) Lists.sum(shares, share -> share.rows.rows())),
                Lists.sum(shares, Read::entries),
                Lists.sum(shares, Read::bytes));
    }

    private Optional<Read> walk(List<KeyMatch.Stretch> stretches, long allowance, int shares) {
        IndexEntries entries = index.entries;
        if (entries == null || !entries.enter()) {
            return Optional.empty();
        }
        try (EntryWalk walk = new EntryWalk(this, entries, allowance, shares)) {
            List<KeyMatch.Stretch> open = stretches;
            for (long times = 1; !open.isEmpty(); times *= 8) {
                List<EntryWalk.Found> found = new ArrayList<>(open.size());
                for (int i = 0; i < open.size() && !walk.gaveUp(); i++) {
                    found.add(walk.walk(open.get(i), open.get(i).limit() * times));
                }
                if (walk.gaveUp()) {
                    gaveUp(walk.visited() / (double) found.size());
                    return Optional.empty();
                }
                open = unfinished(open, found, walk);
            }
            return Optional.of(new Read(walk.rows(), walk.visited(), walk.bytes()));
        } catch (RocksDBException e) {
            indexes.lost(index, e);
            return Optional.empty();
        } catch (BeyondInline tooLong) {
            return Optional.empty();
        } finally {
            entries.leave();
        }
    }

    private void gaveUp(double entriesPerKey) {
        if (match.exact() && !match.isOrdered()) {
            index.entriesPerKey = 2 * entriesPerKey;
        }
        // If rows that are gone were the cause, upkeep mends it.
        indexes.tend(index);
    }

    /** The stretches whose limit was used up by rows that do not count. */
    private List<KeyMatch.Stretch> unfinished(
            List<KeyMatch.Stretch> stretches, List<EntryWalk.Found> found, EntryWalk walk) {
        Expr counted = match.probes().counted();
        if (counted.equals(Expr.TRUE) || found.stream().allMatch(EntryWalk.Found::whole)) {
            return List.of();
        }
        VectorTable rows = walk.rows();
        Plan held =
                workspace.hold(Lists.map(fields, IndexedField::column), rows).scan();
        ColumnVector counts = workspace
                .vectors(Plans.compute(held, "counts", List.of(counted)), rows.rows())
                .orElseThrow(BeyondInline::size)
                .columns()
                .get(0);
        List<KeyMatch.Stretch> unfinished = new ArrayList<>();
        for (int i = 0; i < stretches.size(); i++) {
            EntryWalk.Found some = found.get(i);
            IntStream counting = IntStream.range(0, some.rows().length())
                    .filter(place -> Boolean.TRUE.equals(counts.get(some.rows().get(place))));
            long count = match.probes().unit() == KeyLookup.Unit.VALUES
                    ? counting.map(some.peers()::get).distinct().count()
                    : counting.count();
            if (!some.whole() && count < stretches.get(i).limit()) {
                unfinished.add(stretches.get(i));
            }
        }
        return unfinished;
    }
}
