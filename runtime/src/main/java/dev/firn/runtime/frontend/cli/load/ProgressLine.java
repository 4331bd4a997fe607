package dev.firn.runtime.frontend.cli.load;

import dev.firn.runtime.frontend.cli.load.sniff.SniffProgress;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.OptionalLong;

/** Progress on stderr: one line that is rewritten on a terminal, and otherwise a line now and then. */
final class ProgressLine implements SniffProgress {
    private final PrintWriter err;
    private final boolean terminal;
    private final long intervalNanos;
    private OptionalLong shownAt = OptionalLong.empty();

    ProgressLine(PrintWriter err, boolean terminal) {
        this.err = err;
        this.terminal = terminal;
        this.intervalNanos = Duration.ofMillis(terminal ? 200 : 2000).toNanos();
    }

    @Override
    public void progress(String step, long bytesDone, long bytesInAll) {
        show(String.format(
                Locale.ROOT,
                "%s: %d%% of %,.1f MB",
                step,
                100 * bytesDone / Math.max(1, bytesInAll),
                bytesInAll / 1e6));
    }

    synchronized void show(String state) {
        long now = System.nanoTime();
        if (shownAt.isEmpty()) {
            // The first interval starts here, and not when the node starts, so that a quick load shows no progress.
            shownAt = OptionalLong.of(now);
        } else if (now - shownAt.getAsLong() >= intervalNanos) {
            shownAt = OptionalLong.of(now);
            clear();
            err.print(terminal ? state : state + System.lineSeparator());
            err.flush();
        }
    }

    @Override
    public synchronized void note(String decision) {
        clear();
        err.println(decision);
    }

    synchronized void clear() {
        err.print(terminal ? "\r\u001b[K" : "");
        err.flush();
    }
}
