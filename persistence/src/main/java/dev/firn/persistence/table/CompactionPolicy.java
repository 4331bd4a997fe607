package dev.firn.persistence.table;

import dev.firn.persistence.manifest.Deletes;
import dev.firn.persistence.manifest.LiveFile;
import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.List;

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
                merges.add(run);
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
            long size = Math.max(
                    SMALL_ROWS, units.get(i).stream().mapToLong(LiveFile::rows).sum());
            rows += size;
            bytes +=
                    units.get(i).stream().mapToLong(live -> live.file().bytes()).sum();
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

    /** A file and those that a transaction committed inside its span move together, or spans would come to cross. */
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
