package dev.firn.loadtests.chaos;

import dev.firn.loadtests.workload.PipelineFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** A user's pipeline. Nothing is known of what its writes mean, so its dynamic tables are judged by VERIFY. */
record UserWorkload(PipelineFile file, ChaosLog log, AtomicLong rounds) implements Workload {
    @Override
    public List<String> setUp() {
        return file.setUp();
    }

    @Override
    public Map<String, Step> writes() {
        return Map.of(
                "round of writes",
                (caller, random) -> file.round(rounds.incrementAndGet(), random).forEach(caller::run));
    }

    @Override
    public Map<String, Step> others() {
        return Map.of();
    }

    @Override
    public Optional<String> followed() {
        return Optional.empty();
    }

    @Override
    public void sample(FailoverClient caller, RecoveryMonitor.Shown table) {
        Workload.verify(caller, table.name(), log);
    }

    @Override
    public void check(FailoverClient caller) {}
}
