package dev.firn.loadtests.fault;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.embedded.Instance;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.ProtectionDomain;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/**
 * A Java agent that puts faults inside a node, so that the product needs no switches for them. It takes its orders from
 * a file, one word and one number.
 */
public final class FaultAgent {
    private static final Duration POLL = Duration.ofMillis(100);

    /** What can be wrong inside a node. */
    public enum Order {
        NONE,
        /** The clock is off by the number, in microseconds. */
        SKEW,
        /** So many percent of the store's operations fail. */
        STORE_ERRORS,
        FULL_DISK
    }

    private record Orders(Order order, long number) {}

    private static volatile Orders orders = new Orders(Order.NONE, 0);

    private static volatile @Nullable NodeSubscriber listener;

    private FaultAgent() {}

    /** The JVM options that put the agent into a node. */
    public static List<String> options(Path folder, Path ordersFile, Set<Safeguard> removed) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", FaultAgent.class.getName());
        Path jar = folder.resolve("fault-agent.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        give(ordersFile, Order.NONE, 0);
        return List.of(
                "-javaagent:" + jar + "=" + ordersFile,
                "-Dfirn.chaos.removed=" + String.join(",", Lists.map(removed, Safeguard::name)));
    }

    public static void give(Path ordersFile, Order order, long number) throws IOException {
        Path draft = ordersFile.resolveSibling(ordersFile.getFileName() + ".new");
        Files.move(Files.writeString(draft, order + " " + number), ordersFile, StandardCopyOption.ATOMIC_MOVE);
    }

    public static void premain(String ordersFile, Instrumentation instrumentation) throws IOException {
        listener = new NodeSubscriber(Path.of(ordersFile));
        List<Patch> patches = new ArrayList<>(Patch.HOOKS);
        for (Safeguard safeguard : Safeguard.values()) {
            if (System.getProperty("firn.chaos.removed", "").contains(safeguard.name())) {
                patches.add(safeguard.removal());
            }
        }
        Map<String, byte[]> patched = Patch.apply(patches);
        instrumentation.addTransformer(new ClassFileTransformer() {
            @Override
            public byte @Nullable [] transform(
                    ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
                return patched.get(name);
            }
        });
        Threads.named("firn-fault-agent")
                .newThread(() -> obey(Path.of(ordersFile)))
                .start();
    }

    private static void obey(Path file) {
        try {
            while (true) {
                String[] words = Files.readString(file).split(" ", -1);
                orders = new Orders(Order.valueOf(words[0]), Long.parseLong(words[1]));
                Uninterruptibles.sleepUninterruptibly(POLL);
            }
        } catch (IOException e) {
            orders = new Orders(Order.NONE, 0);
        }
    }

    /** Called when the node has joined. */
    public static void serving(Instance instance) {
        Threads.named("firn-listener")
                .newThread(() -> requireNonNull(listener).run(instance))
                .start();
    }

    /** Called with every reading of the node's clock. */
    public static long skewed(long now) {
        Orders given = orders;
        return given.order() == Order.SKEW ? now + given.number() : now;
    }

    /** Called before the store reads, lists or deletes. */
    public static void using() throws IOException {
        Orders given = orders;
        if (given.order() == Order.STORE_ERRORS && ThreadLocalRandom.current().nextInt(100) < given.number()) {
            throw new IOException("Input/output error (injected)");
        }
    }

    /** Called before the store keeps a file. A full disk leaves it cut short. */
    public static void keeping(Path file) throws IOException {
        if (orders.order() == Order.FULL_DISK && Files.isRegularFile(file)) {
            Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) / 2));
            throw new IOException("No space left on device (injected)");
        }
        using();
    }
}
