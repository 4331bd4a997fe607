package dev.firn.persistence.journal;

import dev.firn.persistence.thread.Threads;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;

/**
 * Looks up actors' heads. Those who ask while a query runs share the next one, so each answer was read after it was
 * asked for.
 */
final class HeadChecks implements AutoCloseable {
    private static final int MAX_ACTORS = 64;

    private final JournalDatabase database;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.named("firn-journal-heads"));
    private final Map<String, CompletableFuture<LogHead>> waiting = new LinkedHashMap<>();
    private boolean running;

    HeadChecks(JournalDatabase database) {
        this.database = database;
    }

    /** It never blocks. */
    CompletableFuture<LogHead> ask(String actor) {
        return ask(actor, this::onOwnThread);
    }

    /** A database in this process answers sooner than another thread wakes, so the caller asks it if nobody does. */
    LogHead await(String actor) {
        return ask(actor, database.isInProcess() ? Runnable::run : this::onOwnThread)
                .join();
    }

    private CompletableFuture<LogHead> ask(String actor, Executor first) {
        CompletableFuture<LogHead> answer;
        synchronized (this) {
            answer = waiting.computeIfAbsent(actor, key -> new CompletableFuture<>());
            if (running) {
                return answer;
            }
            running = true;
        }
        first.execute(this::answerWaiting);
        return answer;
    }

    private void onOwnThread(Runnable work) {
        try {
            thread.execute(work);
        } catch (RejectedExecutionException closed) {
            work.run();
        }
    }

    private void answerWaiting() {
        try {
            answer(take());
        } finally {
            if (goesOn()) {
                onOwnThread(this::answerWaiting);
            }
        }
    }

    private synchronized Map<String, CompletableFuture<LogHead>> take() {
        Map<String, CompletableFuture<LogHead>> taken = new HashMap<>();
        Iterator<Map.Entry<String, CompletableFuture<LogHead>>> next =
                waiting.entrySet().iterator();
        while (next.hasNext() && taken.size() < MAX_ACTORS) {
            Map.Entry<String, CompletableFuture<LogHead>> check = next.next();
            taken.put(check.getKey(), check.getValue());
            next.remove();
        }
        return taken;
    }

    private synchronized boolean goesOn() {
        running = !waiting.isEmpty();
        return running;
    }

    private void answer(Map<String, CompletableFuture<LogHead>> checks) {
        try {
            Map<String, LogHead> heads = database.read(connection -> JournalRows.heads(connection, checks.keySet()));
            checks.forEach((actor, answer) -> answer.complete(heads.get(actor)));
        } catch (SQLException | RuntimeException | OutOfMemoryError e) {
            if (checks.size() > 1
                    && JournalDamage.shownBy(e, JournalDamage.WHOLE).isPresent()) {
                // One actor's damage must not fail the others.
                checks.forEach((actor, answer) -> answer(Map.of(actor, answer)));
            } else {
                checks.forEach((actor, answer) -> answer.completeExceptionally(database.unreadable(e, actor)));
            }
        }
    }

    @Override
    public void close() {
        thread.shutdown();
        Threads.awaitEnd(thread);
    }
}
