package dev.firn.actors.stored;

import com.google.common.primitives.Longs;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Workers;
import dev.firn.persistence.manifest.Rewrite;
import dev.firn.persistence.version.Checkpoint;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.Pin;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.work.Storage;
import dev.firn.planner.error.Problem;
import dev.firn.planner.time.Ticks;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a table's tail short and its files few: checkpoints, and after each a compaction if it is worth it. */
final class Checkpoints {
    /** A tail is folded once it has so many edits with files, edits in all, or bytes, or once it is so old. */
    static final int FOLD_AT_FILES = 16;

    private static final int FOLD_AT_EDITS = 1024;

    /** A longer tail makes fewer files, and ones that merge without being decoded, but all busy tails lie on the heap. */
    private static final long FOLD_AT_BYTES =
            Longs.constrainToRange(Runtime.getRuntime().maxMemory() / 512, 2 << 20, 8 << 20);

    private static final long FOLD_AT_AGE = 60 * Ticks.SECOND;

    private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);
    private static final long RETRY_TIME = 5 * Ticks.SECOND;
    private static final String ALARM = "checkpoint";

    private final Entity<?> self;
    private final Supplier<TableFiles> files;
    private final Runnable ended;
    private boolean planned;
    private boolean folding;
    private @Nullable Problem failure;

    /** The checkpoint that a compaction reads, until its rewrite is installed. */
    private Pin compacting = Pin.NOTHING;

    private @Nullable Rewrite rewrite;

    /** Work that began before the latest restart is of no use. */
    private int restarts;

    /** {@code ended} runs whenever a checkpoint has been installed or has failed. */
    Checkpoints(Entity<?> self, Supplier<TableFiles> files, Runnable ended) {
        this.self = self;
        this.files = files;
        this.ended = ended;
    }

    /** Why the last checkpoint failed, until the next attempt begins. */
    @Nullable
    Problem failure() {
        return failure;
    }

    Pin pinned() {
        return compacting;
    }

    /** Makes a checkpoint now if the tail is long, a compaction waits or an idle table's history has expired. Any tail gets one later. */
    void consider() {
        if (folding || failure != null) {
            return;
        }
        EditTotals tail = files.get().version().tail();
        Checkpoint last = files.get().version().checkpoint();
        boolean expired = last != null && last.expiresAt() <= files.get().horizon();
        if (isLong(tail, 1) || rewrite != null || (expired && tail.edits() == 0)) {
            fold();
        } else if (!planned && tail.edits() > 0) {
            planned = true;
            self.alarm(ALARM, self.now() + FOLD_AT_AGE, this::foldInTurn);
        }
    }

    /** Whether a tail is so many times as long as one that is folded. */
    static boolean isLong(EditTotals tail, int times) {
        return tail.withFiles() >= (long) times * FOLD_AT_FILES
                || tail.edits() >= (long) times * FOLD_AT_EDITS
                || tail.inlineBytes() >= (long) times * FOLD_AT_BYTES;
    }

    void restarted() {
        restarts++;
        self.cancelAlarm(ALARM);
        planned = false;
        folding = false;
        failure = null;
        compacting = Pin.NOTHING;
        rewrite = null;
    }

    private <T> void work(Workers.Pool pool, Supplier<T> work, Consumer<T> done, Consumer<Problem> failed) {
        self.work(pool, work, unlessRestarted(done), unlessRestarted(failed));
    }

    private <T> Consumer<T> unlessRestarted(Consumer<T> callback) {
        int before = restarts;
        return result -> {
            if (restarts == before) {
                callback.accept(result);
            }
        };
    }

    /** Tables that change in step would all fold at once, and hold up their own refreshes. An old tail can wait. */
    private void foldInTurn() {
        long turn = self.services().checkpointTurns().take(self.now());
        if (turn > self.now()) {
            self.alarm(ALARM, turn, this::fold);
        } else {
            fold();
        }
    }

    private void fold() {
        self.cancelAlarm(ALARM);
        planned = false;
        folding = true;
        failure = null;
        TableFiles table = files.get();
        boolean endsCompaction = rewrite != null;
        Rewrite swapIn = rewrite != null && rewrite.startedAt() >= table.sweptBefore() ? rewrite : null;
        rewrite = null;
        work(
                Workers.Pool.CHECKPOINT,
                () -> self.services()
                        .storage()
                        .checkpoint(table.version(), swapIn, new Storage.Expiry(table.horizon(), table.collected())),
                checkpoint -> {
                    self.record(new TableFiles.Checkpointed(checkpoint));
                    folded(endsCompaction);
                    compact();
                },
                problem -> {
                    LOG.warn("Cannot write a checkpoint of {}: {}", self.address(), problem.text());
                    failure = problem;
                    self.alarm(ALARM, self.now() + RETRY_TIME, this::fold);
                    folded(endsCompaction);
                });
    }

    private void folded(boolean endsCompaction) {
        folding = false;
        if (endsCompaction) {
            compacting = Pin.NOTHING;
        }
        consider();
        ended.run();
    }

    private void compact() {
        if (!compacting.equals(Pin.NOTHING)) {
            return;
        }
        Version version = files.get().version();
        compacting = version.pin().filesOnly();
        work(
                Workers.Pool.COMPACTION,
                () -> self.services().storage().compact(version),
                made -> {
                    rewrite = made.orElse(null);
                    compacting = made.isPresent() ? compacting : Pin.NOTHING;
                    consider();
                },
                problem -> {
                    LOG.warn("Cannot compact {}: {}", self.address(), problem.text());
                    compacting = Pin.NOTHING;
                });
    }
}
