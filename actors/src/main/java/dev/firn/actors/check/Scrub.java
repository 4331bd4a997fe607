package dev.firn.actors.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.metrics.DamageMetrics;
import dev.firn.actors.time.Clock;
import dev.firn.persistence.journal.Register;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.CancelScope;
import dev.firn.planner.time.Ticks;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks all stored data slowly, once a day, on the leading node. Its place is in the journal, so it goes on from there
 * after a restart, or on another node.
 */
public final class Scrub implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scrub.class);
    private static final long MINUTE = 60 * Ticks.SECOND;
    private static final long HOUR = 60 * MINUTE;
    private static final long BETWEEN_PASSES = 24 * HOUR;
    private static final long BYTES_PER_SECOND = 4_000_000;

    /** It reads so much at a stretch, and then rests for as long as the rate asks. */
    private static final long STRETCH_BYTES = 10 * BYTES_PER_SECOND;

    /** What a step counts as at least, which limits the requests to the store. */
    private static final long STEP_BYTES = 100_000;

    /** One pass over the data. */
    public interface Pass {
        /** By names whose order lasts, so that one pass can go on where another has stopped. */
        NavigableMap<String, Supplier<Findings>> steps();
    }

    /**
     * How far the scrub has come.
     *
     * @param after the last step taken; none between passes
     * @param due when the next pass starts
     * @param found the damaged objects of this pass so far
     * @param damaged those of the last whole pass
     */
    private record Place(@Nullable String after, long due, long found, long damaged) {
        static Place of(JsonNode stored) {
            return new Place(
                    stored.path("after").textValue(),
                    stored.path("due").asLong(),
                    stored.path("found").asLong(),
                    stored.path("damaged").asLong());
        }

        void writeTo(ObjectNode stored) {
            stored.put("after", after).put("due", due).put("found", found).put("damaged", damaged);
        }
    }

    private final Services services;
    private final Pass pass;
    private final DamageReports reports;
    private final Register register;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.named("firn-scrub"));
    private final DamageMetrics metrics;
    private NavigableMap<String, Supplier<Findings>> steps = new TreeMap<>();
    private Place place = new Place(null, 0, 0, 0);
    private volatile Clock.@Nullable Alarm alarm;

    /** It lets a minute pass first, so that a short-lived process does without. */
    public Scrub(Services services, Pass pass, DamageReports reports) {
        this.services = services;
        this.pass = pass;
        this.reports = reports;
        metrics = services.metrics().damage();
        register = new Register(services.journal(), "scrub");
        rest(MINUTE);
    }

    private void rest(long time) {
        alarm = services.clock().at(services.clock().now() + time, () -> {
            try {
                thread.execute(this::wake);
            } catch (RejectedExecutionException e) {
                LOG.debug("The scrub has been closed", e);
            }
        });
    }

    private void wake() {
        long rest = HOUR;
        try {
            rest = new CancelScope(thread::isShutdown).run(this::proceed);
        } catch (RuntimeException e) {
            steps.clear();
            if (!thread.isShutdown()) {
                LOG.warn(
                        "The scrub failed, and goes on in an hour: {}",
                        Problems.of(e).text());
            }
        }
        if (!thread.isShutdown()) {
            rest(rest);
        }
    }

    /** Takes a stretch of steps if any are due, and says how long to rest. */
    private long proceed() {
        Place stored = Place.of(register.read());
        long now = services.clock().now();
        if (!stored.equals(place)) {
            steps.clear();
            reach(stored);
        }
        if (!services.membership().leads() || (stored.after() == null && now < stored.due())) {
            return HOUR;
        }
        if (steps.isEmpty()) {
            steps = pass.steps();
            Optional.ofNullable(stored.after())
                    .ifPresent(after -> steps.headMap(after, true).clear());
        }
        long read = 0;
        long found = stored.found();
        String after = stored.after();
        while (read < STRETCH_BYTES && !steps.isEmpty()) {
            after = steps.firstKey();
            Findings findings = take(steps.pollFirstEntry().getValue());
            read += Math.max(STEP_BYTES, findings.bytes());
            found += findings.damage().size();
        }
        reach(
                steps.isEmpty()
                        ? new Place(null, now + BETWEEN_PASSES, 0, found)
                        : new Place(after, stored.due(), found, stored.damaged()));
        register.update(place::writeTo);
        if (steps.isEmpty()) {
            metrics.scrubPasses().increment();
            LOG.info("The scrub has read everything, and found {} damaged objects", found);
            return HOUR;
        }
        return read / BYTES_PER_SECOND * Ticks.SECOND;
    }

    private Findings take(Supplier<Findings> step) {
        CancelScope.current().check();
        Findings findings = step.get();
        metrics.scrubbedBytes().add(findings.bytes());
        findings.damage().forEach(reports::report);
        return findings;
    }

    private void reach(Place later) {
        place = later;
        metrics.damagedObjects().set(Math.max(later.found(), later.damaged()));
    }

    /** Waits for the stretch that is under way. */
    public void awaitIdle() {
        CompletableFuture.runAsync(() -> {}, thread).join();
    }

    @Override
    public void close() {
        thread.shutdown();
        Threads.awaitEnd(thread);
        Optional.ofNullable(alarm).ifPresent(Clock.Alarm::cancel);
    }
}
