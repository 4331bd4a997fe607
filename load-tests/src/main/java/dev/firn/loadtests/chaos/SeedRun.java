package dev.firn.loadtests.chaos;

import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** One seed: a workload in a new schema, the seed's faults, healing, and the checks. */
final class SeedRun {
    private static final long WRITE_PAUSE_MILLIS = 700;
    private static final long OTHER_PAUSE_MILLIS = 3000;

    private final Testbed testbed;
    private final Workload workload;
    private final ChaosLog log;
    private final long seed;
    private final Random random;
    private final RecoveryMonitor recovery;
    private final List<FailoverClient> callers;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("firn-chaos"));
    private final List<CompletableFuture<?>> clients = new ArrayList<>();
    private int clientsInUse;
    private volatile boolean over;

    /** Clients are reused from seed to seed, since a login is slow. More are added as needed. */
    SeedRun(Testbed testbed, List<FailoverClient> callers, Workload workload, long seed, ChaosLog log) {
        this.testbed = testbed;
        this.callers = callers;
        this.workload = workload;
        this.seed = seed;
        this.log = log;
        random = new Random(new SplittableRandom(seed).nextLong());
        recovery = new RecoveryMonitor(workload.writes().keySet(), log);
    }

    void run(List<Fault> faults) throws IOException {
        log.note("seed " + seed + ": " + faults);
        String schema = "SEED_" + seed;
        FailoverClient own = nextClient("PUBLIC");
        retryUntilDone(own, "set-up", () -> own.run("CREATE SCHEMA IF NOT EXISTS " + schema));
        own.use(schema);
        workload.setUp().forEach(sql -> retryUntilDone(own, "set-up", () -> own.run(sql)));
        Subscribers subscribers = workload.followed().isEmpty()
                ? null
                : new Subscribers(
                        testbed, "FIRN." + schema + "." + workload.followed().get(), log);
        try {
            startClients(schema);
            List<CompletableFuture<?>> injectors = new ArrayList<>();
            for (boolean killsNode : List.of(true, false)) {
                Nemesis nemesis = new Nemesis(testbed, own, recovery, new Random(random.nextLong()), log);
                injectors.add(CompletableFuture.runAsync(
                        () -> inject(nemesis, Lists.filter(faults, fault -> fault.killsNode == killsNode)), threads));
            }
            injectors.forEach(CompletableFuture::join);
            awaitHealth();
        } finally {
            over = true;
            clients.forEach(CompletableFuture::join);
            threads.shutdown();
        }
        retryUntilDone(own, "final check", () -> {
            workload.check(own);
            if (subscribers != null && log.violations() == 0) {
                subscribers.check(own);
            }
            recovery.observe(own).forEach(table -> Workload.verify(own, table.name(), log));
        });
        own.use("PUBLIC");
        if (log.violations() == 0) {
            retryUntilDone(own, "tidying", () -> own.run("DROP SCHEMA IF EXISTS " + schema));
        }
    }

    private void retryUntilDone(FailoverClient caller, String name, Runnable work) {
        int before = log.violations();
        if (!Waiting.until(() -> caller.attempt(name, work) || log.violations() > before)) {
            log.violation(
                    "The " + name + " of seed " + seed + " did not succeed in " + Waiting.TIMEOUT.toSeconds() + " s");
        }
        if (name.equals("set-up") && log.violations() > before) {
            throw new SqlException(ErrorCode.UNAVAILABLE, "The workload could not be set up.");
        }
    }

    private FailoverClient nextClient(String schema) {
        if (clientsInUse == callers.size()) {
            callers.add(new FailoverClient(testbed, log, clientsInUse));
        }
        FailoverClient caller = callers.get(clientsInUse++);
        caller.use(schema);
        return caller;
    }

    /** Two watchers, so that one still reports while the other waits for a paused node. */
    private void startClients(String schema) {
        testbed.members.forEach(member -> repeat(nextClient(schema), WRITE_PAUSE_MILLIS, workload.writes()));
        for (int i = 0; i < 2; i++) {
            repeat(nextClient(schema), OTHER_PAUSE_MILLIS, Map.of("sample", (caller, choices) -> {
                List<RecoveryMonitor.Shown> tables = recovery.observe(caller);
                if (!tables.isEmpty()) {
                    workload.sample(caller, tables.get(choices.nextInt(tables.size())));
                }
            }));
        }
        workload.others().forEach((name, step) -> repeat(nextClient(schema), OTHER_PAUSE_MILLIS, Map.of(name, step)));
    }

    private void repeat(FailoverClient caller, long pause, Map<String, Workload.Step> steps) {
        Random choices = new Random(random.nextLong());
        List<Map.Entry<String, Workload.Step>> turns = List.copyOf(steps.entrySet());
        clients.add(CompletableFuture.runAsync(
                () -> {
                    for (int turn = choices.nextInt(turns.size()); !over; turn++) {
                        Map.Entry<String, Workload.Step> step = turns.get(turn % turns.size());
                        long begun = RecoveryMonitor.now();
                        boolean done = caller.attempt(step.getKey(), () -> {
                            caller.returnToPreferredNode();
                            caller.connect();
                            step.getValue().take(caller, choices);
                        });
                        if (done && workload.writes().containsKey(step.getKey())) {
                            recovery.wrote(step.getKey(), begun);
                        }
                        Waiting.millis(done ? choices.nextLong(pause / 2, pause * 3 / 2) : WRITE_PAUSE_MILLIS);
                    }
                },
                threads));
    }

    private void inject(Nemesis nemesis, List<Fault> faults) {
        try {
            for (Fault fault : faults) {
                if (log.violations() == 0) {
                    nemesis.inject(fault);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void awaitHealth() {
        long healed = RecoveryMonitor.now();
        if (log.violations() > 0) {
            return;
        }
        if (Waiting.until(() -> recovery.allWritesSince(healed) && recovery.withinBudgetSince(healed))) {
            log.note(String.format(
                    Locale.ROOT, "lag within budget %.1f s after healing", (RecoveryMonitor.now() - healed) / 1e6));
        } else {
            log.violation("Lag was not within budget " + Waiting.TIMEOUT.toSeconds() + " s after healing");
        }
    }
}
