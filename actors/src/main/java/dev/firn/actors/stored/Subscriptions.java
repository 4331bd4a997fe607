package dev.firn.actors.stored;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.Consumers;
import dev.firn.actors.protocol.Consumers.Subscription;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A table's consumers. A new hold is journaled at once; its progress only when files are about to be collected. */
final class Subscriptions {
    private final Entity<?> self;
    private final Supplier<TableFiles> files;
    private final Map<String, Subscription> progress = new HashMap<>();

    Subscriptions(Entity<?> self, Supplier<TableFiles> files) {
        this.self = self;
        this.files = files;
    }

    Set<String> consumers() {
        return files.get().consumers().keySet();
    }

    /** With the progress that is not journaled yet. */
    Consumers latest() {
        return new Consumers(files.get().consumers().entrySet().stream()
                .map(stored -> Map.entry(stored.getKey(), progress.getOrDefault(stored.getKey(), stored.getValue())))
                .sorted(Map.Entry.comparingByValue(Comparator.comparingLong(Subscription::version)))
                .limit(Consumers.MOST)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    }

    /** Notes that the consumer needs the changes after this version. */
    void consumed(String consumer, long version) {
        Subscription stored = files.get().consumers().get(consumer);
        Subscription now = new Subscription(version, self.now());
        if (stored == null || version < stored.version()) {
            progress.remove(consumer);
            self.record(new TableFiles.Subscribed(consumer, now));
        } else if (version != progress.getOrDefault(consumer, stored).version()
                || version == files.get().version().number()) {
            progress.put(consumer, now);
        }
    }

    void remove(String consumer) {
        progress.remove(consumer);
        if (consumers().contains(consumer)) {
            self.record(new TableFiles.Unsubscribed(consumer));
        }
    }

    /** Journals progress, and lets go of consumers that are gone, or have stood still behind the table since then. */
    void recordProgress(Predicate<String> exists, long lapsedBefore) {
        files.get().consumers().forEach((consumer, stored) -> {
            Subscription latest = progress.getOrDefault(consumer, stored);
            boolean behind = latest.version() < files.get().version().number();
            if (!exists.test(consumer) || (behind && latest.since() < lapsedBefore)) {
                remove(consumer);
            } else if (latest.version() != stored.version()) {
                self.record(new TableFiles.Subscribed(consumer, latest));
            }
        });
    }

    /** The oldest version that a durable hold keeps. */
    OptionalLong oldest() {
        return files.get().consumers().values().stream()
                .mapToLong(Subscription::version)
                .min();
    }
}
