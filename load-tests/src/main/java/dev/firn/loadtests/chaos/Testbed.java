package dev.firn.loadtests.chaos;

import com.google.common.io.Closer;
import dev.firn.loadtests.fault.FaultAgent;
import dev.firn.loadtests.fault.PostgresServer;
import dev.firn.loadtests.fault.Relay;
import dev.firn.loadtests.fault.Safeguard;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.frontend.cli.cluster.NodeProcess;
import dev.firn.runtime.frontend.client.Client;
import dev.firn.runtime.frontend.client.RemoteClient;
import dev.firn.runtime.node.DataFolder;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Node processes on a PostgreSQL of their own, every link through a relay, and a supervisor that restarts them. */
final class Testbed implements Closeable {
    /**
     * A node and the ways to harm it.
     *
     * @param source the loopback address from which it calls the others, by which their relays know it
     */
    record Member(NodeProcess node, String source, Relay fromPeers, Relay toJournal, Path orders) {
        String name() {
            return node.name();
        }
    }

    final List<Member> members = new ArrayList<>();
    final PostgresServer postgres;
    private final String password = UUID.randomUUID().toString();
    private final ChaosLog log;
    private final Closer parts = Closer.create();
    private final Set<Member> held = ConcurrentHashMap.newKeySet();
    private final Set<Long> stoppedOnPurpose = ConcurrentHashMap.newKeySet();
    private boolean closed;

    Testbed(Path folder, int nodes, Duration failureTimeout, Set<Safeguard> removed, ChaosLog log) throws IOException {
        this.log = log;
        postgres = new PostgresServer();
        parts.register(postgres::close);
        Path data = folder.resolve("data");
        DataFolder.open(data).close();
        List<Integer> ports =
                Stream.generate(NodeProcess::freePort).limit(nodes).toList();
        List<Relay> relays = new ArrayList<>();
        for (int port : ports) {
            relays.add(parts.register(new Relay(port)));
        }
        for (int i = 0; i < nodes; i++) {
            String name = "node" + (i + 1);
            String source = "127.0.0." + (i + 2);
            Relay journal = parts.register(new Relay(postgres.port()));
            Path orders = folder.resolve(name + ".orders");
            List<String> options = new ArrayList<>(FaultAgent.options(folder, orders, removed));
            options.addAll(List.of("-Xmx512m", "-Xmn96m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
            options.add("-Dfirn.executor.memory-mb=512");
            options.add("-Dakka.remote.artery.advanced.tcp.outbound-client-hostname=" + source);
            Map<String, Object> settings = Map.of(
                    "firn.cluster.port", relays.get(i).port(),
                    "firn.cluster.bind-port", ports.get(i),
                    "firn.cluster.seeds", Lists.map(relays, relay -> "127.0.0.1:" + relay.port()),
                    "firn.cluster.failure-timeout", failureTimeout.toMillis() + "ms",
                    "firn.journal.url", PostgresServer.url(journal.port()));
            NodeProcess node = new NodeProcess(name, data, NodeProcess.freePort(), null, settings, options);
            node.builder().environment().put("FIRN_PASSWORD", password);
            node.builder()
                    .redirectError(ProcessBuilder.Redirect.appendTo(
                            folder.resolve(name + ".err").toFile()));
            members.add(new Member(node, source, relays.get(i), journal, orders));
        }
        members.forEach(this::start);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback only starts the next run.
    private synchronized void start(Member member) {
        try {
            if (!closed) {
                member.node().start().onExit().thenAccept(run -> exited(member, run));
            }
        } catch (IOException e) {
            log.violation("Cannot start " + member.name() + ": " + e.getMessage());
        }
    }

    private synchronized void exited(Member member, Process run) {
        if (stoppedOnPurpose.remove(run.pid())) {
            return;
        }
        log.note(member.name() + " exited by itself with status " + run.exitValue());
        if (run.exitValue() == 0) {
            log.violation(member.name() + " left the cluster unasked, with a status that no supervisor would restart");
        }
        if (!held.contains(member)) {
            start(member);
        }
    }

    /** Ends a node's process, and keeps it from starting until it is released. */
    CompletableFuture<Process> halt(Member member, boolean gracefully) {
        Process run;
        synchronized (this) {
            held.add(member);
            run = member.node().process();
            stoppedOnPurpose.add(run.pid());
        }
        if (gracefully) {
            member.node().stop();
        } else {
            run.toHandle().destroyForcibly();
        }
        return run.onExit();
    }

    synchronized void release(Member member) {
        if (held.remove(member)) {
            start(member);
        }
    }

    void signal(Process run, String signal) throws IOException {
        new ProcessBuilder("sh", "-c", "kill -" + signal + " " + run.pid())
                .start()
                .onExit()
                .join();
    }

    /** Those that answer now. A paused one takes its time not to. */
    List<Member> ready() {
        return Lists.filter(members, member -> member.node().isReady());
    }

    Client connect(Member member) {
        return new RemoteClient(member.node().url(), "ADMIN", password);
    }

    @Override
    public void close() throws IOException {
        synchronized (this) {
            closed = true;
        }
        Lists.map(members, member -> halt(member, false)).forEach(CompletableFuture::join);
        parts.close();
    }
}
