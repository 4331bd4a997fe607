package dev.firn.persistence.table;

import dev.firn.persistence.manifest.Slice;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Chooses files to merge. Only neighbours are merged: that keeps rows written together side by side, lets a removal find
 * its file by position after any number of merges, and lets history expire file by file.
 */
final class CompactionPolicy {
    /** Smaller row groups, on average, slow a scan by more than it costs to encode them again. */
    static final long LEAST_ROW_GROUP = 12_000;

    private static final double TARGET_ROWS = 1_000_000;
    private static final double TARGET_BYTES = 256L << 20;

    /** A file of history stays until its last row expires, so each holds no more than this part of it, unless it is tiny. */
    private static final double HISTORY_SHARE = 0.25;

    private static final long TINY_HISTORY = 4096;

    /** Every manifest repeats the bitmaps that are smaller than this. */
    private static final long LARGE_BITMAP = 16 << 10;

    private CompactionPolicy() {}

    /** Runs of neighbouring live files, each to become one file. */
    static List<List<Slice>> merges(List<Slice> files) {
        List<List<Slice>> merges = new ArrayList<>();
        for (List<Slice> run : Tiers.runs(files, Slice::rows, file -> share(file, TARGET_ROWS))) {
            if (run.size() > 1) {
                List<List<Slice>> concatenations = concatenations(run);
                merges.addAll(concatenations.isEmpty() ? List.of(run) : concatenations);
            } else if (run.get(0).rows() * 4 < run.get(0).fragment().rows() * 3) {
                merges.add(run);
            }
        }
        return merges;
    }

    /** The same for files of history. */
    static List<List<Slice>> historyMerges(List<Slice> files) {
        double most = Math.min(TARGET_ROWS, Math.max(TINY_HISTORY, Lists.sum(files, Slice::rows) * HISTORY_SHARE));
        return Lists.filter(Tiers.runs(files, Slice::rows, file -> share(file, most)), run -> run.size() > 1);
    }

    private static double share(Slice file, double mostRows) {
        return Math.max(file.rows() / mostRows, file.fragment().bytes() / TARGET_BYTES);
    }

    /** The parts of a run whose row groups can be copied, so that one odd file does not force encoding them all again. */
    private static List<List<Slice>> concatenations(List<Slice> run) {
        return Lists.filter(
                sections(run, CompactionPolicy::continues),
                section -> section.size() >= Tiers.FEWEST && mayConcatenate(section));
    }

    /** The inline slices, in runs with no file between them. */
    static List<List<Slice>> inlineRuns(List<Slice> live) {
        return Lists.filter(
                sections(live, (one, next) -> one.isInline() && next.isInline()),
                section -> section.get(0).isInline());
    }

    /** Cuts a list wherever two neighbours do not go together. */
    private static List<List<Slice>> sections(List<Slice> slices, BiPredicate<Slice, Slice> together) {
        List<List<Slice>> sections = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= slices.size(); end++) {
            if (end == slices.size() || !together.test(slices.get(end - 1), slices.get(end))) {
                sections.add(slices.subList(start, end));
                start = end;
            }
        }
        return sections;
    }

    /** Whether the files' descriptions allow joining them by copying their row groups. */
    static boolean mayConcatenate(List<Slice> files) {
        return files.size() > 1
                && sections(files, CompactionPolicy::continues).size() == 1
                && Lists.sum(files, Slice::rows) >= LEAST_ROW_GROUP * files.size();
    }

    /** Whether they are live files, each wholly after the one before, and none with removed rows. */
    static boolean areWholeFiles(List<Slice> slices) {
        return slices.stream().allMatch(slice -> slice.isWhole() && !slice.isInline() && slice.retired() == 0)
                && sections(slices, (one, next) -> one.last() < next.first()).size() <= 1;
    }

    /** Positions that a file does not store come from its row numbers, which allow no gap. */
    private static boolean continues(Slice one, Slice next) {
        return areWholeFiles(List.of(one, next))
                && one.shift() == 0
                && next.shift() == 0
                && one.fragment().types().equals(next.fragment().types())
                && (one.fragment().stores(Plan.Scan.POSITION) || next.first() == one.last() + 1);
    }

    /** Whether a file that is not worth rewriting should at least have its removed positions moved out of the manifest. */
    static boolean hasLargeBitmap(Slice file) {
        return file.removed().bytes() > LARGE_BITMAP;
    }
}
