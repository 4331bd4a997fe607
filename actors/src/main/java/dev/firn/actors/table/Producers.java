package dev.firn.actors.table;

import dev.firn.actors.protocol.Mark;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.time.Clock;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * The highest sequence that a table has from each producer with idempotency keys. No producer is forgotten, since it
 * may send a batch again.
 */
record Producers(Map<String, Mark.Reached> reached) {
    static final Producers NONE = new Producers(Map.of());
    private static final long WEEK = Clock.micros(Duration.ofDays(7));

    Mark.Reached of(String producer) {
        return reached.getOrDefault(producer, Mark.Reached.NOTHING);
    }

    Optional<Problem> refusal(List<Mark> marks, long now) {
        if (marks.stream().anyMatch(mark -> mark.first() <= of(mark.producer()).sequence())) {
            return Optional.of(
                    new Problem(ErrorCode.CONFLICT, "Another appender came first with the same keys.", null));
        }
        long added = marks.stream()
                .filter(mark -> !reached.containsKey(mark.producer()))
                .count();
        return added == 0 || added + activeSince(now - WEEK) <= Mark.MAX_PRODUCERS
                ? Optional.empty()
                : Optional.of(new Problem(
                        ErrorCode.LIMIT_EXCEEDED,
                        "A table takes idempotency keys from at most " + Mark.MAX_PRODUCERS
                                + " producers a week. Use one name for each source, and keep it across restarts.",
                        null));
    }

    private long activeSince(long instant) {
        return reached.values().stream()
                .filter(producer -> producer.stamp() >= instant)
                .count();
    }

    Producers plus(List<Mark> marks, long stamp) {
        if (marks.isEmpty()) {
            return this;
        }
        PMap<String, Mark.Reached> next = HashTreePMap.from(reached);
        for (Mark mark : marks) {
            next = next.plus(mark.producer(), new Mark.Reached(mark.last(), stamp));
        }
        return new Producers(next);
    }

    /** With those of a clone's source, where it has none of its own. */
    Producers inheriting(Map<String, Mark.Reached> marks) {
        return new Producers(HashTreePMap.from(marks).plusAll(reached));
    }

    long lastStamp() {
        return reached.values().stream().mapToLong(Mark.Reached::stamp).max().orElse(0);
    }

    /** The next producers by name, as they stood at an instant. Of one that has moved since, only a bound is known. */
    TableMessage.Marks pageAfter(String producer, long instant) {
        Map<String, Mark.Reached> page = new TreeMap<>();
        new TreeMap<>(reached)
                .tailMap(producer, false).entrySet().stream()
                        .limit(Mark.MAX_PRODUCERS)
                        .forEach(entry ->
                                page.put(entry.getKey(), entry.getValue().asOf(instant)));
        return new TableMessage.Marks(page);
    }
}
