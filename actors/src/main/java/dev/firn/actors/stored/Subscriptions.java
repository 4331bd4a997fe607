package dev.firn.actors.stored;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.stored.TableFiles.Subscription;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A table's consumers. A new hold is journaled at once; its progress only when files are about to be collected. */
final class Subscriptions {
    private final Entity<?> self;
    private final Supplier<TableFiles> contents;
    private final Map<String, Subscription> progress = new HashMap<>();

    Subscriptions(Entity<?> self, Supplier<TableFiles> contents) {
        this.self = self;
        this.contents = contents;
    }

    Set<String> consumers() {
        return contents.get().consumers().keySet();
    }

    /** Notes that the consumer needs the changes after this version. */
    void standsAt(String consumer, long version) {
        Subscription stored = contents.get().consumers().get(consumer);
        Subscription now = new Subscription(version, self.now());
        if (stored == null || version < stored.version()) {
            progress.remove(consumer);
            self.record(new TableFiles.Subscribed(consumer, now));
        } else if (version != progress.getOrDefault(consumer, stored).version()
                || version == contents.get().version().number()) {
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
    void settle(Predicate<String> exists, long lapsedBefore) {
        contents.get().consumers().forEach((consumer, stored) -> {
            Subscription latest = progress.getOrDefault(consumer, stored);
            boolean behind = latest.version() < contents.get().version().number();
            if (!exists.test(consumer) || (behind && latest.since() < lapsedBefore)) {
                remove(consumer);
            } else if (latest.version() != stored.version()) {
                self.record(new TableFiles.Subscribed(consumer, latest));
            }
        });
    }

    /** The oldest version that a durable hold keeps. */
    OptionalLong oldest() {
        return contents.get().consumers().values().stream()
                .mapToLong(Subscription::version)
                .min();
    }
}
