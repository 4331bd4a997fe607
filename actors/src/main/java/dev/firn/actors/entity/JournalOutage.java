package dev.firn.actors.entity;

import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.Message;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.JournalEntry;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether this node's writes to the journal fail. An outage begins with a failed write, and ends when a probe succeeds. */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only move the state on.
public final class JournalOutage {
    static final Problem UNWRITABLE = new Problem(
            ErrorCode.STORAGE,
            "The journal cannot be written, so Firn only reads for now. Check the free space of its disk.",
            null);

    private static final Logger LOG = LoggerFactory.getLogger(JournalOutage.class);

    private final String name = "probe-" + CatalogObject.newId();
    private final Journal journal;
    private final Messenger messenger;
    private volatile CompletableFuture<Boolean> end = CompletableFuture.completedFuture(true);
    private CompletableFuture<Boolean> probe = CompletableFuture.completedFuture(true);
    private volatile boolean confirmed;

    public JournalOutage(Journal journal, Messenger messenger) {
        this.journal = journal;
        this.messenger = messenger;
    }

    boolean isOn() {
        return !end.isDone();
    }

    /** Whether a probe has failed too, which rules out a single failed write. */
    boolean isConfirmed() {
        return confirmed;
    }

    /** Completes when the present outage is over. */
    CompletableFuture<Boolean> end() {
        return end;
    }

    synchronized void writeFailed() {
        if (!isOn()) {
            end = new CompletableFuture<>();
            probeUntil(end);
        }
    }

    private void probeUntil(CompletableFuture<Boolean> over) {
        if (!over.isDone() && !messenger.isClosed()) {
            probe().thenRunAsync(() -> probeUntil(over), CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS));
        }
    }

    /** Tries a write, or joins the one that is being tried, and says whether it succeeded. */
    synchronized CompletableFuture<Boolean> probe() {
        if (probe.isDone()) {
            probe = journal.erase(name)
                    .thenCompose(empty -> journal.append(name, List.of(new JournalEntry(1, "probe/1", filling()))))
                    .thenCompose(written -> journal.erase(name))
                    .handle((done, failure) -> probed(failure));
        }
        return probe;
    }

    /** More than a usual event, since a disk with room for a few bytes is still full. Random, or it would be compressed. */
    private static byte[] filling() {
        byte[] bytes = new byte[2 * Message.MAX_BYTES];
        ThreadLocalRandom.current().nextBytes(bytes);
        return bytes;
    }

    private boolean probed(@Nullable Throwable failure) {
        boolean before = confirmed;
        confirmed = failure != null;
        if (failure != null && !before) {
            LOG.error(
                    "The journal cannot be written. Until it can, reads go on and writes fail: {}", failure.toString());
        } else if (failure == null) {
            if (before) {
                LOG.warn("The journal can be written again");
            }
            end.complete(true);
        }
        return failure == null;
    }
}
