package dev.firn.loadtests.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import akka.stream.KillSwitches;
import akka.stream.SharedKillSwitch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.actors.api.Subscription;
import dev.firn.actors.api.TableVersion;
import dev.firn.persistence.store.FolderStore;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.Connection;
import dev.firn.runtime.Firn;
import dev.firn.runtime.FirnException;
import dev.firn.runtime.embedded.Instance;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/**
 * A subscriber inside a node, since subscriptions do not cross the network. It writes each batch as a line of a file,
 * and after a failure or a restart goes on from the last line, as an application would.
 *
 * @param orders the node's file of orders, beside which its own files lie
 */
public record NodeSubscriber(Path orders) {
    private static final Duration POLL = Duration.ofSeconds(1);

    /** A line of the file. Each change is a sign and the row's cells between bars. */
    public record Heard(TableVersion version, List<String> changes) {}

    private Path file(String ending) {
        return orders.resolveSibling(orders.getFileName() + "." + ending);
    }

    /** Has the node follow a table of numbers, given by its full name, in place of any other. */
    public void follow(String table) throws IOException {
        new FolderStore().write(file("table"), table.getBytes(UTF_8));
    }

    public List<Heard> heard(String table) {
        return Lists.map(text(table).lines().toList(), line -> {
            List<String> words = List.of(line.split(" ", -1));
            return new Heard(
                    new TableVersion(words.get(0), Long.parseLong(words.get(1))), words.subList(2, words.size()));
        });
    }

    private String text(String ending) {
        try {
            return Files.exists(file(ending)) ? Files.readString(file(ending)) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void run(Instance instance) {
        Firn firn = Firn.wrap(() -> instance);
        while (instance.engine().node().lost().toCompletableFuture().getNow(null) == null) {
            String table = text("table");
            try (Connection connection = firn.connect()) {
                if (!table.isEmpty()) {
                    listen(firn, connection, table);
                }
            } catch (FirnException e) {
                LoggerFactory.getLogger(NodeSubscriber.class).info("The subscription begins again: {}", e.getMessage());
            }
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }

    private void listen(Firn firn, Connection connection, String table) {
        List<Heard> before = heard(table);
        Subscription.Start start = before.isEmpty()
                ? Subscription.Start.snapshot()
                : Subscription.Start.after(before.get(before.size() - 1).version());
        SharedKillSwitch end = KillSwitches.shared("listener");
        CompletableFuture<?> ended = connection
                .changes(table, start)
                .via(end.flow())
                .runForeach(
                        batch -> Files.writeString(
                                file(table), line(batch), StandardOpenOption.CREATE, StandardOpenOption.APPEND),
                        firn.system())
                .toCompletableFuture();
        while (!ended.isDone() && text("table").equals(table)) {
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
        end.shutdown();
    }

    private static String line(Subscription.Batch batch) {
        return batch.version().tableId() + " " + batch.version().number()
                + batch.changes().stream()
                        .map(change -> (change.deleted() ? " -" : " +")
                                + String.join("|", Lists.map(change.values(), String::valueOf)))
                        .collect(Collectors.joining())
                + "\n";
    }
}
