package dev.firn.loadtests.fault;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.persistence.thread.Threads;
import dev.firn.runtime.frontend.cli.cluster.NodeProcess;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A TCP proxy between two loopback ports, which can stall the traffic of some callers, lose one answer, or deliver one request late. */
public final class Relay implements Closeable {
    private static final Duration STALL_POLL = Duration.ofMillis(50);

    private final int target;
    private final ServerSocket listener;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("firn-relay"));
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<String> stalled = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Trap> trap = new AtomicReference<>();
    private volatile boolean refusing;

    private record Trap(Pattern request, Duration delay, CompletableFuture<Boolean> sprung) {}

    public Relay(int target) throws IOException {
        this.target = target;
        listener = new ServerSocket(NodeProcess.freePort(), 50, InetAddress.getLoopbackAddress());
        threads.execute(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** Holds back all that passes between the target and an address, as a network that drops packets does. */
    public void stall(String address) {
        stalled.add(address);
    }

    /** Cuts every connection, now and until it is healed. */
    public void refuse() {
        refusing = true;
        sockets.forEach(this::close);
    }

    /** Passes the next request that matches on, and cuts its connection when the answer comes. Healing disarms it. */
    public CompletableFuture<Boolean> loseAnswerTo(Pattern request) {
        return deliverLate(request, Duration.ZERO);
    }

    /** Cuts off the sender of the next request that matches, and passes the request on after the delay. */
    public CompletableFuture<Boolean> deliverLate(Pattern request, Duration delay) {
        Trap set = new Trap(request, delay, new CompletableFuture<>());
        trap.set(set);
        return set.sprung();
    }

    public void heal() {
        refusing = false;
        stalled.clear();
        trap.set(null);
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket caller = listener.accept();
                threads.execute(() -> serve(caller));
            } catch (IOException e) {
                return;
            }
        }
    }

    private void serve(Socket caller) {
        sockets.add(caller);
        try (Socket callee = new Socket(InetAddress.getLoopbackAddress(), target)) {
            String from = caller.getInetAddress().getHostAddress();
            AtomicReference<@Nullable Trap> doomed = new AtomicReference<>();
            threads.execute(() -> pump(caller, callee, from, request -> {
                Trap set = trap.get();
                if (set != null
                        && set.request()
                                .matcher(StandardCharsets.ISO_8859_1.decode(request))
                                .find()
                        && trap.compareAndSet(set, null)) {
                    doomed.set(set);
                    if (!set.delay().isZero()) {
                        close(caller);
                        Uninterruptibles.sleepUninterruptibly(set.delay());
                        set.sprung().complete(true);
                    }
                }
                return true;
            }));
            pump(callee, caller, from, answer -> {
                Trap sprung = doomed.get();
                if (sprung != null) {
                    sprung.sprung().complete(true);
                }
                return sprung == null;
            });
        } catch (IOException e) {
            close(caller);
        }
    }

    private void pump(Socket in, Socket out, String caller, Predicate<ByteBuffer> passes) {
        byte[] buffer = new byte[64 * 1024];
        try {
            out.setTcpNoDelay(true);
            for (int read = 0; read >= 0 && !refusing; ) {
                read = in.getInputStream().read(buffer);
                while (stalled.contains(caller)) {
                    Uninterruptibles.sleepUninterruptibly(STALL_POLL);
                }
                if (read < 0 || !passes.test(ByteBuffer.wrap(buffer, 0, read))) {
                    break;
                }
                out.getOutputStream().write(buffer, 0, read);
            }
        } catch (IOException e) {
            // One side has gone, and the other is told below.
        }
        close(in);
        close(out);
    }

    private void close(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        heal();
        refuse();
    }
}
