package dev.firn.persistence.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.persistence.batch.BatchBuilder;
import dev.firn.persistence.batch.BatchSchema;
import dev.firn.persistence.batch.StoredType;
import dev.firn.persistence.manifest.Extent;
import dev.firn.persistence.manifest.InlineRows;
import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.Positions;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Three days of a dynamic table's commits, each of which replaces some rows and some hidden state, with the upkeep that
 * its actor would ask for. Set {@code firn.commits} to 300000 for a commit about every second.
 */
class LongLifeTest extends StoredTableTest {
    private static final int COMMITS = Integer.getInteger("firn.commits", 3000);
    private static final int RETAINED = COMMITS / 3;

    /** A minute's worth, in the long run. */
    private static final int COMMITS_PER_CHECKPOINT = 70;

    private static final int KEYS = 2000;
    private static final int READINGS = 6;
    private static final int STATE = 1;
    private static final BatchSchema ROW = BatchSchema.of(Map.of(1, StoredType.INT64));
    private static final BatchSchema RETIRED_ROW = BatchSchema.of(
            Map.of(1, StoredType.INT64, Plan.Scan.ROW_ID, StoredType.INT64, Plan.Scan.POSITION, StoredType.INT64));

    /** A key's visible row and its hidden one, which both hold the number of the commit that wrote them. */
    private record Stored(long value, long position, long hiddenPosition) {}

    private final Random random = new Random(17);
    private final Map<Integer, Stored> keys = new HashMap<>();

    /** The sum of the values, by version. */
    private final long[] sums = new long[COMMITS + 2];

    @Test
    void filesAndManifestsLevelOffAndEveryRetainedVersionIsRight() throws IOException {
        List<Long> manifestBytes = new ArrayList<>();
        long mostFiles = 0;
        long largestManifest = 0;
        for (int commit = 1; commit <= COMMITS; commit++) {
            replaceSomeKeys(commit);
            if (commit % COMMITS_PER_CHECKPOINT == 0) {
                horizon = Math.max(1, version.number() - RETAINED);
                compact();
                collect();
                mostFiles = Math.max(mostFiles, store.folders().list(table).size());
                largestManifest = Math.max(
                        largestManifest,
                        Files.size(
                                store.folder(table).resolve(version.checkpoint().manifest())));
            }
            if (commit % (COMMITS / READINGS) == 0) {
                open();
                checkSums();
                System.out.printf(
                        "LongLifeTest: %d commits, at most %d files, manifests of at most %d bytes%n",
                        commit, mostFiles, largestManifest);
                manifestBytes.add(largestManifest);
                largestManifest = 0;
            }
        }

        assertThat(mostFiles).isLessThan(100);
        assertThat(log.commits).hasSizeLessThan(COMMITS_PER_CHECKPOINT);
        assertThat(Collections.max(manifestBytes.subList(4, 6)))
                .isLessThan(Collections.max(manifestBytes.subList(2, 4)) * 3 / 2);
        assertThat(Lists.sum(store.image(version).layout().history(), Slice::rows))
                .as("rows of history, of which each commit makes two")
                .isLessThan(2L * RETAINED * 3 / 2 + 4096);
    }

    private void replaceSomeKeys(long value) {
        long sum = sums[(int) version.number()];
        try (EditDraft draft = new EditDraft(store.folders().begin(table))) {
            for (int key : random.ints(0, KEYS).distinct().limit(2).toArray()) {
                Stored old = keys.get(key);
                if (old != null) {
                    BatchBuilder retired = new BatchBuilder(RETIRED_ROW);
                    retired.add(1, old.value());
                    retired.add(Plan.Scan.ROW_ID, old.position());
                    retired.add(Plan.Scan.POSITION, old.position());
                    draft.remove(Layout.VISIBLE, only(old.position()), List.of(new InlineRows(retired.build())));
                    draft.remove(STATE, only(old.hiddenPosition()), List.of());
                    sum -= old.value();
                }
                keys.put(key, new Stored(value, add(draft, Layout.VISIBLE, value), add(draft, STATE, value)));
                sum += value;
            }
            commit(draft.finish());
        }
        pushed.clear();
        sums[(int) version.number()] = sum;
    }

    /** Gives the row's position. */
    private long add(EditDraft draft, int part, long value) {
        BatchBuilder row = new BatchBuilder(ROW);
        row.add(1, value);
        return version.nextPosition()
                + draft.add(part, new InlineRows(row.build()), false).first();
    }

    private static Positions only(long position) {
        return Positions.of(List.of(new Extent(position, position)));
    }

    private void checkSums() {
        long latest = version.number();
        assertThat(sum(store.image(version).live(STATE))).as("the hidden state").isEqualTo(sums[(int) latest]);
        LongStream.concat(LongStream.of(horizon, latest), random.longs(8, horizon, latest))
                .forEach(number -> assertThat(sum(store.rows(version.asOf(number))))
                        .as("version %d", number)
                        .isEqualTo(sums[(int) number]));
    }

    private long sum(RowSet stored) {
        return Lists.sum(
                rows(
                        version,
                        w -> Plan.Scan.of(w.attach(store.source(w, stored, new ReadCounter())), FIELDS.subList(0, 1))),
                row -> ((Number) row.get(0)).longValue());
    }
}
