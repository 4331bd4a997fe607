package dev.firn.persistence.table;

import com.google.common.collect.Maps;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.Deletes;
import dev.firn.persistence.manifest.LiveFile;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * Chooses files to merge. Only neighbours in position are merged: that keeps rows written together side by side, and
 * lets a delete find its file by position after any number of merges.
 */
final class CompactionPolicy {
    private static final long TARGET_ROWS = 1_000_000;
    private static final long TARGET_BYTES = 256L << 20;
    private static final int FEWEST_MERGED = 6;
    /** Files below this size count as equally small. */
    private static final long SMALL_ROWS = 2048;

    /** Smaller row groups, on average, slow a scan by more than it costs to encode them again. */
    static final long LEAST_ROW_GROUP = 12_000;

    private static final int MOST_LISTED_DELETES = 8192;
    private static final int MOST_DELETE_SOURCES = 8;

    private CompactionPolicy() {}

    /** Runs of neighbouring files, each to become one file. */
    static List<List<LiveFile>> merges(List<LiveFile> files) {
        List<List<LiveFile>> units = units(files);
        List<List<LiveFile>> merges = new ArrayList<>();
        int start = 0;
        while (start < units.size()) {
            int end = runEnd(units, start);
            List<LiveFile> run =
                    units.subList(start, end).stream().flatMap(List::stream).toList();
            if (run.size() >= FEWEST_MERGED) {
                List<List<LiveFile>> concatenations = concatenations(units.subList(start, end));
                merges.addAll(concatenations.isEmpty() ? List.of(run) : concatenations);
                start = end;
            } else {
                if (units.get(start).stream()
                        .anyMatch(
                                live -> live.deletes().rows() * 4 > live.file().rows()
                                        && live.file().rows() > SMALL_ROWS)) {
                    merges.add(units.get(start));
                }
                start++;
            }
        }
        return merges;
    }

    /** The parts of a run whose row groups can be copied, so that one odd file does not force encoding them all again. */
    private static List<List<LiveFile>> concatenations(List<List<LiveFile>> units) {
        List<List<LiveFile>> sections = new ArrayList<>();
        List<LiveFile> before = List.of();
        for (List<LiveFile> unit : units) {
            if (before.size() != 1 || unit.size() != 1 || !continues(before.get(0), unit.get(0))) {
                sections.add(new ArrayList<>());
            }
            sections.get(sections.size() - 1).addAll(unit);
            before = unit;
        }
        return Lists.filter(sections, section -> section.size() >= FEWEST_MERGED && mayConcatenate(section));
    }

    /** Whether the files' descriptions allow joining them by copying their row groups. */
    static boolean mayConcatenate(List<LiveFile> files) {
        return inPairs(files, CompactionPolicy::continues)
                && Lists.sum(files, LiveFile::rows) >= LEAST_ROW_GROUP * files.size();
    }

    /** Whether there are several files, in order of position, and none has deleted rows. */
    static boolean followWhole(List<LiveFile> files) {
        return inPairs(files, CompactionPolicy::followsWhole);
    }

    private static boolean inPairs(List<LiveFile> files, BiPredicate<LiveFile, LiveFile> test) {
        return files.size() > 1
                && IntStream.range(1, files.size()).allMatch(i -> test.test(files.get(i - 1), files.get(i)));
    }

    private static boolean followsWhole(LiveFile first, LiveFile second) {
        return first.deletes().rows() + second.deletes().rows() == 0
                && second.file().first() > first.file().last();
    }

    /** Positions that a file does not store come from its row numbers, which allow no gap. */
    private static boolean continues(LiveFile first, LiveFile second) {
        DataFile one = first.file();
        DataFile next = second.file();
        return followsWhole(first, second)
                && one.inStore()
                && next.inStore()
                && types(one).equals(types(next))
                && (one.stores(Plan.Scan.POSITION) || next.first() == one.last() + 1);
    }

    private static Map<Integer, String> types(DataFile file) {
        return Maps.transformValues(file.columns(), DataFile.Range::physical);
    }

    /** The carried rows, in runs with no position between them: a gap could hold a file that is being merged. */
    static List<List<LiveFile>> carriedRuns(List<LiveFile> files) {
        List<List<LiveFile>> runs = new ArrayList<>();
        long next = Long.MIN_VALUE;
        for (LiveFile live : Lists.filter(files, live -> !live.file().inStore())) {
            if (live.file().first() != next) {
                runs.add(new ArrayList<>());
            }
            runs.get(runs.size() - 1).add(live);
            next = live.file().last() + 1;
        }
        return runs;
    }

    /** The longest run in which no file holds most of the rows, so that each row is rewritten only a few times. */
    private static int runEnd(List<List<LiveFile>> units, int start) {
        long rows = 0;
        long bytes = 0;
        long largest = 0;
        int end = start + 1;
        for (int i = start; i < units.size(); i++) {
            long size = Math.max(SMALL_ROWS, Lists.sum(units.get(i), LiveFile::rows));
            rows += size;
            bytes += Lists.sum(units.get(i), live -> live.file().bytes());
            largest = Math.max(largest, size);
            if (rows > TARGET_ROWS || bytes > TARGET_BYTES) {
                break;
            }
            if (largest * 2 <= rows) {
                end = i + 1;
            }
        }
        return end;
    }

    /** Groups a file with those that a transaction committed inside its range. Merged apart, their ranges would cross. */
    private static List<List<LiveFile>> units(List<LiveFile> files) {
        List<List<LiveFile>> units = new ArrayList<>();
        long reach = Long.MIN_VALUE;
        for (LiveFile live : files) {
            if (live.file().first() > reach) {
                units.add(new ArrayList<>());
            }
            units.get(units.size() - 1).add(live);
            reach = Math.max(reach, live.file().last());
        }
        return units;
    }

    /** Whether a file that is not worth rewriting should at least have its deletes gathered in one file. */
    static boolean hasScatteredDeletes(LiveFile live) {
        Deletes deletes = live.deletes();
        return deletes.positions().size() > MOST_LISTED_DELETES
                || deletes.files().size() + deletes.spans().size() > MOST_DELETE_SOURCES;
    }
}
