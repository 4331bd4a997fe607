package dev.firn.persistence.index;

import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.version.IndexUse;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.type.Field;
import dev.firn.planner.vector.BeyondInline;
import dev.firn.planner.vector.VectorTable;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;

/**
 * One lookup: it uses an index if there is one that beats the scan, and otherwise counts the scan towards building one.
 *
 * @param cost how many rows the scan would read
 */
public record IndexLookup(KeyIndexes indexes, Workspace workspace, IndexReader reader, Plan.Scan scan, ScanCost cost) {

    /**
     * The rows that pruning leaves for a scan.
     *
     * @param newest those of them that lie among the newest, which are cached
     * @param all the part's rows
     * @param behind how many live rows there are from a position on, where any in a file count as too many
     */
    public record ScanCost(long older, long newest, long all, LongUnaryOperator behind) {
        /** The time of a scan of so many columns, as a number of values. */
        long values(int columns) {
            return (older + newest / CACHED_ROWS_FOR_ONE) * columns + (older > 0 ? VALUES_PER_STATEMENT : 0);
        }
    }

    /**
     * The wanted rows that are live and lie below a position, with a column for each field of the scan.
     *
     * @param entries how many were read
     */
    public record Answer(VectorTable rows, long reach, long entries, long bytes, IndexUse use) {}

    private record KeyMatched(KeyIndex index, KeyMatch match) {}

    private static final int CACHED_ROWS_FOR_ONE = 16;

    /** What a scan on DuckDB costs however little it reads. */
    private static final long VALUES_PER_STATEMENT = 2_000_000;

    /** A scan reads so many values in the time that an index gives one more row. */
    private static final int VALUES_PER_ENTRY = 150;

    /** An index with only a part of the key is used if it finds no more than this for each probe. */
    private static final int LOOSE_ROWS = 32;

    /** Without an index, rows that are wanted in order are sorted as well as scanned. */
    private static final int SORTING = 2;

    private static final int FEW_ENTRIES = 2048;

    /** Each of the choices asks for all the rows that are wanted. */
    public Optional<Answer> run(List<Probes> choices) {
        List<Probes> few = few(choices);
        List<KeyMatched> matches = matches(few);
        KeyMatched exact = Lists.find(matches, each -> each.match.exact()).orElse(null);
        if (exact != null) {
            return search(exact.index, exact.match);
        }
        Optional<Answer> answer = matches.stream()
                .max(Comparator.comparingInt(each -> each.match.equal().size()))
                .flatMap(loose -> search(loose.index, loose.match));
        if (answer.isEmpty()) {
            few.stream().max(Comparator.comparingLong(Probes::atMost)).ifPresent(this::want);
        }
        return answer;
    }

    private List<Probes> few(List<Probes> choices) {
        return Lists.filter(
                choices, probes -> probes.atMost() * indexes.settings().valuesPerProbe() <= scanValues());
    }

    private long scanValues() {
        return cost.values(scan.fields().size());
    }

    private List<KeyMatched> matches(List<Probes> choices) {
        List<IndexedField> fields = IndexedField.of(scan);
        List<KeyIndex> usable = Lists.filter(indexes.of(reader.table()), index -> isUsable(index, fields));
        return Lists.flatMap(
                choices,
                probes -> Lists.mapNonNull(
                        usable,
                        index -> KeyMatch.of(index.shape.key(), probes)
                                .map(match -> new KeyMatched(index, match))
                                .orElse(null)));
    }

    private boolean isUsable(KeyIndex index, List<IndexedField> fields) {
        if (!index.is(IndexStatus.State.READY) || index.shape.part() != reader.part() || !index.shape.covers(fields)) {
            return false;
        }
        Standpoint.Witness unchecked = index.unchecked;
        if (unchecked != null) {
            if (!reader.hasHad(unchecked)) {
                indexes.drop(index);
                return false;
            }
            index.unchecked = null;
        }
        return true;
    }

    private void want(Probes probes) {
        if (cost.older() == 0 && indexes.settings().localRows() > 0) {
            return;
        }
        IndexedTables.Declared declared =
                reader.part() == Layout.VISIBLE && probes.order().isEmpty()
                        ? indexes.tables().declared(reader.table())
                        : IndexedTables.Declared.NONE;
        IndexShape best = IndexShape.of(
                reader.table(),
                reader.part(),
                probes.indexKey(),
                !probes.order().isEmpty(),
                scan);
        for (List<Field> key : declared.keys()) {
            IndexShape shape = IndexShape.declared(reader.table(), key, declared.fields());
            KeyMatch match = KeyMatch.of(shape.key(), probes).orElse(null);
            boolean built = indexes.of(reader.table()).stream()
                    .anyMatch(index -> index.shape.outdates(shape.covering(best))
                            && (index.is(IndexStatus.State.READY) || index.is(IndexStatus.State.REFUSED)));
            if (match != null && !built) {
                indexes.want(shape.covering(best), 0, 0);
                return;
            }
        }
        indexes.want(best, cost.older() * (best.ordered() ? SORTING : 1), cost.all());
    }

    private Optional<Answer> search(KeyIndex index, KeyMatch match) {
        long reach = index.coverage.reach(reader.standpoint());
        Optional<Answer> answer = Optional.empty();
        try {
            VectorTable values =
                    reach == 0 ? null : match.probes().values().get().orElse(null);
            answer = values == null ? answer : search(index, match, match.stretches(values), reach);
        } catch (BeyondInline tooLong) {
            // The scan can hand such values to DuckDB.
        } catch (SqlException e) {
            // A bound or a filter may fail on a row that the query itself never computes it for.
            if (!e.code().causedByData()) {
                throw e;
            }
        }
        workspace.cancellation().check();
        // Entries may have been purged since the reach was asked for.
        if (answer.isEmpty() || index.coverage.reach(reader.standpoint()) == 0) {
            index.scans.increment();
            return Optional.empty();
        }
        index.lookups.add(answer.get().use().lookups());
        index.rowsFound.add(answer.get().use().rowsFound());
        index.usedAtNanos = System.nanoTime();
        index.coverage.seenFrom(reader.standpoint());
        long behind = cost.behind().applyAsLong(index.coverage.last().position());
        if (behind > indexes.settings().mostBehind() || index.coverage.isPurgeDue()) {
            indexes.tend(index);
        }
        return answer;
    }

    private Optional<Answer> search(KeyIndex index, KeyMatch match, List<KeyMatch.Stretch> stretches, long reach) {
        int keys = stretches.size();
        long allowance = FEW_ENTRIES + (match.exact() ? scanValues() / VALUES_PER_ENTRY : (long) LOOSE_ROWS * keys);
        if (!match.isOrdered() && index.expectedEntries(keys) > allowance) {
            return Optional.empty();
        }
        return new IndexSearch(indexes, index, match, workspace, reader, reach, IndexedField.of(scan))
                .read(stretches, allowance)
                .map(read -> new Answer(
                        read.rows(),
                        reach,
                        read.entries(),
                        read.bytes(),
                        new IndexUse(
                                reader.table(),
                                reader.part(),
                                index.shape.keyText(),
                                index.bytes,
                                keys,
                                read.rows().rows())));
    }
}
