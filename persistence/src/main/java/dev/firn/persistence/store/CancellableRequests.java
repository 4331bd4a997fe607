package dev.firn.persistence.store;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.CancelScope;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import software.amazon.awssdk.http.Abortable;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;

/**
 * The SDK's HTTP client, for requests that end when their work is cancelled. A thread that waits on a socket cannot be
 * interrupted, so the request runs on another, and the caller waits for that one.
 */
record CancellableRequests(SdkHttpClient http) implements SdkHttpClient {
    static final Duration POLL = Duration.ofMillis(100);

    /** After a cancel, a request still gets this many polls, so that cancelled work can delete what it wrote. */
    private static final int GRACE_POLLS = 10;

    private static final ExecutorService THREADS = Executors.newCachedThreadPool(Threads.named("firn-s3"));

    /** Where a thread of the pool puts the connection that it has open. */
    private static final ThreadLocal<AtomicReference<Abortable>> OPEN = ThreadLocal.withInitial(AtomicReference::new);

    /** Makes a call of the SDK, in the current {@link CancelScope}. */
    static <T> T run(Supplier<T> call) throws InterruptedIOException {
        CancelScope scope = CancelScope.current();
        if (scope.equals(CancelScope.NONE)) {
            return call.get();
        }
        AtomicReference<Abortable> open = new AtomicReference<>(() -> {});
        Future<T> answer = THREADS.submit(() -> {
            OPEN.set(open);
            return call.get();
        });
        for (int left = GRACE_POLLS; left > 0; ) {
            try {
                return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(answer, POLL));
            } catch (TimeoutException running) {
                left -= scope.isCancelled() ? 1 : 0;
            } catch (ExecutionException e) {
                Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
                throw new IllegalStateException(e);
            }
        }
        // The interrupt stops the SDK from retrying. Closing a connection can block, so another thread does it.
        answer.cancel(true);
        THREADS.execute(Objects.requireNonNull(open.get())::abort);
        throw new InterruptedIOException("the statement was cancelled");
    }

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        ExecutableHttpRequest prepared = http.prepareRequest(request);
        OPEN.get().set(prepared);
        return prepared;
    }

    @Override
    public void close() {
        http.close();
    }
}
