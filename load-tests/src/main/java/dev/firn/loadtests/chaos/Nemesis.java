package dev.firn.loadtests.chaos;

import dev.firn.loadtests.chaos.Testbed.Member;
import dev.firn.loadtests.fault.FaultAgent;
import dev.firn.loadtests.fault.Relay;
import dev.firn.persistence.store.FolderStore;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Injects faults one after another, and heals each. Only a fault that took effect is counted. */
record Nemesis(Testbed testbed, FailoverClient caller, RecoveryMonitor recovery, Random random, ChaosLog log) {
    static final String INJECTED = "Faults injected";
    private static final Pattern COMMIT = Pattern.compile("(committed|prepared|decided|resolved|refreshed)/\\d");
    private static final Duration EFFECT_TIMEOUT = Duration.ofSeconds(45);

    void inject(Fault fault) throws IOException {
        long healed = RecoveryMonitor.now();
        int needed = fault.killsNode ? testbed.members.size() : 1;
        if (!Waiting.until(
                () -> recovery.anyWriteSince(healed) && testbed.ready().size() >= needed)) {
            log.violation("The cluster did not serve writes within " + Waiting.TIMEOUT.toSeconds() + " s of a healing");
            return;
        }
        List<Member> order = new ArrayList<>(testbed.members);
        Collections.shuffle(order, random);
        Member victim = order.stream()
                .filter(member -> member.node().isReady())
                .findFirst()
                .orElse(order.get(0));
        order.remove(victim);
        long millis = 1500L + random.nextInt(2500);
        if (fault == Fault.KILL_COORDINATOR) {
            victim = coordinator().orElse(victim);
        }
        log.note(fault + " at " + victim.name());
        boolean tookEffect = switch (fault) {
            case KILL, KILL_COORDINATOR -> kill(victim);
            case PAUSE -> pause(victim);
            case PARTITION -> partition(victim, order, true, EFFECT_TIMEOUT);
            case ONE_SIDED_PARTITION ->
                partition(victim, order.subList(0, 1 + (int) millis % order.size()), false, EFFECT_TIMEOUT);
            case BRIEF_PARTITION -> partition(victim, order, millis % 2 == 0, Duration.ofMillis(millis));
            case KILL_ALL -> killAll();
            case ROLLING_RESTART -> roll();
            case JOURNAL_OUTAGE -> cutOffJournal(millis % 2 == 0 ? List.of(victim) : testbed.members, millis);
            case JOURNAL_CRASH -> crashJournal(millis);
            case LOST_ANSWER -> trap(relay -> relay.loseAnswerTo(COMMIT));
            case LATE_COMMIT -> trap(relay -> relay.deliverLate(COMMIT, Duration.ofMillis(millis)));
            case STORE_ERRORS -> order(List.of(victim), FaultAgent.Order.STORE_ERRORS, 30, millis);
            case FULL_DISK -> order(testbed.members, FaultAgent.Order.FULL_DISK, 0, millis);
            case CLOCK_SKEW -> order(List.of(victim), FaultAgent.Order.SKEW, skew(millis), 2 * millis);
            case DELETED_INBOXES, TORN_INBOXES ->
                Waiting.until(EFFECT_TIMEOUT, () -> harmInboxes(fault == Fault.TORN_INBOXES));
        };
        log.count(tookEffect ? INJECTED : "Faults that found nothing to harm", fault.toString());
        log.add(fault + " is over");
    }

    /** In microseconds. Mostly seconds, which a node follows, and at times hours, which it must not. */
    private static long skew(long millis) {
        return (millis % 3 == 0 ? -1500 : 1500) * millis * (millis % 4 == 0 ? 3600 : 1);
    }

    private List<Map<String, @Nullable String>> nodes() {
        List<Map<String, @Nullable String>> nodes = new ArrayList<>();
        caller.attempt(
                "listing nodes",
                () -> nodes.addAll(caller.connect().execute("SHOW NODES").records()));
        return nodes;
    }

    private Optional<Member> coordinator() {
        List<Map<String, @Nullable String>> oldest = new ArrayList<>();
        Waiting.until(() -> oldest.addAll(Lists.filter(nodes(), node -> "true".equals(node.get("is_coordinator")))));
        return testbed.members.stream()
                .filter(member -> oldest.stream().anyMatch(node -> member.name().equals(node.get("name"))))
                .findFirst();
    }

    /** The node stays down until the others work without it. */
    private boolean kill(Member victim) {
        testbed.halt(victim, false).join();
        awaitRecovery("after the kill");
        testbed.release(victim);
        return true;
    }

    private void awaitRecovery(String occasion) {
        long start = RecoveryMonitor.now();
        if (Waiting.until(() -> recovery.allWritesSince(start) && recovery.refreshedSince(start))) {
            log.note(String.format(
                    Locale.ROOT,
                    "writes and refreshes resumed %.1f s %s",
                    (RecoveryMonitor.now() - start) / 1e6,
                    occasion));
        } else {
            log.violation(
                    "Writes and refreshes did not resume within " + Waiting.TIMEOUT.toSeconds() + " s " + occasion);
        }
    }

    /** The node wakes once its tables have taken writes elsewhere, with its clients' requests still waiting for it. */
    private boolean pause(Member victim) throws IOException {
        Process run = victim.node().process();
        testbed.signal(run, "STOP");
        awaitRecovery("into the pause");
        testbed.signal(run, "CONT");
        if (!Waiting.until(() -> !run.isAlive())) {
            log.violation(victim.name() + " went on running after the others had gone on without it");
        }
        return true;
    }

    /** Lasts until the time is up, or a node has given up. */
    private boolean partition(Member victim, List<Member> others, boolean bothWays, Duration longest) {
        List<Process> runs = Lists.map(testbed.members, member -> member.node().process());
        // Healing a relay ends all of its partitions, so they must not overlap.
        synchronized (testbed.members) {
            for (Member other : others) {
                other.fromPeers().stall(victim.source());
                if (bothWays) {
                    victim.fromPeers().stall(other.source());
                }
            }
            Waiting.until(
                    longest,
                    () -> longest.equals(EFFECT_TIMEOUT) && !runs.stream().allMatch(Process::isAlive));
            testbed.members.forEach(member -> member.fromPeers().heal());
        }
        return true;
    }

    private boolean killAll() {
        Lists.map(testbed.members, member -> testbed.halt(member, false)).forEach(CompletableFuture::join);
        testbed.members.forEach(testbed::release);
        return true;
    }

    private boolean roll() {
        for (Member member : testbed.members) {
            CompletableFuture<Process> stopped = testbed.halt(member, true);
            if (!Waiting.until(stopped::isDone)) {
                log.violation(member.name() + " did not stop when it was asked to");
                testbed.halt(member, false).join();
            }
            log.add(member.name() + " has stopped with status " + stopped.join().exitValue());
            testbed.release(member);
            if (!Waiting.until(member.node()::isReady)) {
                log.violation(member.name() + " did not come back");
            }
        }
        return true;
    }

    private boolean cutOffJournal(List<Member> members, long millis) {
        members.forEach(member -> member.toJournal().refuse());
        Waiting.millis(millis);
        members.forEach(member -> member.toJournal().heal());
        return true;
    }

    private boolean crashJournal(long millis) throws IOException {
        testbed.postgres.crash();
        Waiting.millis(millis / 2);
        testbed.postgres.start();
        return true;
    }

    private boolean trap(Function<Relay, CompletableFuture<Boolean>> set) {
        List<CompletableFuture<Boolean>> traps = Lists.map(testbed.members, member -> set.apply(member.toJournal()));
        boolean any = Waiting.until(EFFECT_TIMEOUT, () -> traps.stream().anyMatch(CompletableFuture::isDone));
        Waiting.millis(1000);
        testbed.members.forEach(member -> member.toJournal().heal());
        return any;
    }

    private boolean order(List<Member> members, FaultAgent.Order order, long number, long millis) throws IOException {
        for (Member member : members) {
            FaultAgent.give(member.orders(), order, number);
        }
        Waiting.millis(millis);
        for (Member member : members) {
            FaultAgent.give(member.orders(), FaultAgent.Order.NONE, 0);
        }
        return true;
    }

    /** Deletes the queue files of running nodes, or writes noise over a part of what they hold. */
    private boolean harmInboxes(boolean tear) {
        boolean harmed = false;
        for (Member member : testbed.members) {
            try {
                for (Path file : new FolderStore().walk(member.node().folder().resolve("inboxes"))) {
                    harmed |= file.toString().endsWith(".cq4") && (tear ? tear(file) : Files.deleteIfExists(file));
                }
            } catch (IOException e) {
                log.add("an inbox went away by itself: " + e.getMessage());
            }
        }
        return harmed;
    }

    private boolean tear(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            ByteBuffer content = ByteBuffer.allocate((int) Math.min(channel.size(), 4 << 20));
            channel.read(content, 0);
            int end = content.position();
            while (end > 0 && content.get(end - 1) == 0) {
                end--;
            }
            byte[] noise = new byte[Math.min(end, 64)];
            random.nextBytes(noise);
            return channel.write(ByteBuffer.wrap(noise), Math.max(0, end - noise.length - random.nextInt(1000))) > 0;
        }
    }
}
