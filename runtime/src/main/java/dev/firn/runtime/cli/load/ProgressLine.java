package dev.firn.runtime.cli.load;

import dev.firn.persistence.stage.sniff.Report;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;

/** Progress on stderr: one line that is rewritten on a terminal, and otherwise a line now and then. */
final class ProgressLine implements Report {
    private final PrintWriter err;
    private final boolean terminal;
    private final long intervalNanos;
    private long shownAt = System.nanoTime();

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
        if (System.nanoTime() - shownAt >= intervalNanos) {
            shownAt = System.nanoTime();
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
