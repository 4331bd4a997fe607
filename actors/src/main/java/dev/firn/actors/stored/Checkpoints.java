package dev.firn.actors.stored;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Workers;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.Problem;
import dev.firn.planner.time.Ticks;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a table's tail short and its files few: checkpoints, and after each a compaction if it is worth it. */
final class Checkpoints {
    static final int FOLD_AT = 16;
    private static final int FOLD_AT_BYTES = 10 * 1024;

    private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);
    private static final long QUIET_TIME = 30 * Ticks.SECOND;
    private static final long RETRY_TIME = 5 * Ticks.SECOND;

    private final Entity<?> self;
    private final Supplier<TableFiles> files;
    private final Runnable ended;
    private boolean folding;
    private @Nullable Problem failure;
    /** The version that a compaction reads, until its rewrite is installed. */
    private OptionalLong compacting = OptionalLong.empty();

    private @Nullable String rewrite;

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

    OptionalLong held() {
        return compacting;
    }

    /** Folds the tail now if it is long, and otherwise once the table has been quiet for a while. */
    void consider() {
        if (folding || failure != null) {
            return;
        }
        int edits = files.get().tailEdits();
        if (isLong(files.get()) || rewrite != null) {
            fold();
        } else if (edits > 0) {
            self.alarm("checkpoint", self.now() + QUIET_TIME, this::fold);
        }
    }

    /**
     * Edits that carry their rows in the event are cheap to read, so more of them may gather than of those in files.
     */
    private static boolean isLong(TableFiles table) {
        return table.tailEditsInFiles() >= FOLD_AT
                || table.tailEdits() >= 3 * FOLD_AT
                || table.tailBytes() >= FOLD_AT_BYTES;
    }

    private void fold() {
        self.cancelAlarm("checkpoint");
        folding = true;
        failure = null;
        Version version = files.get().version();
        String swapIn = rewrite;
        rewrite = null;
        self.work(
                Workers.Pool.CHECKPOINT,
                () -> self.services().storage().checkpoint(version, swapIn),
                checkpoint -> {
                    self.record(new TableFiles.Checkpointed(checkpoint));
                    folded(swapIn);
                    compact();
                },
                problem -> {
                    LOG.warn("Cannot write a checkpoint of {}: {}", self.address(), problem.text());
                    failure = problem;
                    self.alarm("checkpoint", self.now() + RETRY_TIME, this::fold);
                    folded(swapIn);
                });
    }

    private void folded(@Nullable String swappedIn) {
        folding = false;
        if (swappedIn != null) {
            compacting = OptionalLong.empty();
        }
        consider();
        ended.run();
    }

    private void compact() {
        if (compacting.isPresent()) {
            return;
        }
        Version version = files.get().version();
        compacting = OptionalLong.of(files.get().keepFrom(version.number()));
        self.work(
                Workers.Pool.COMPACTION,
                () -> self.services().storage().compact(version),
                made -> {
                    rewrite = made.orElse(null);
                    compacting = made.isPresent() ? compacting : OptionalLong.empty();
                    consider();
                },
                problem -> {
                    LOG.warn("Cannot compact {}: {}", self.address(), problem.text());
                    compacting = OptionalLong.empty();
                });
    }
}
