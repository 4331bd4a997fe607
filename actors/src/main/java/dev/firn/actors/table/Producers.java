package dev.firn.actors.table;

import dev.firn.actors.protocol.Mark;
import dev.firn.actors.time.Clock;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** How far each producer with idempotency keys has come in a table. */
record Producers(Map<String, Mark.Reached> reached) {
    static final Producers NONE = new Producers(Map.of());

    private static final long MEMORY = Clock.micros(Duration.ofDays(7));

    Mark.Reached of(String producer) {
        return reached.getOrDefault(producer, Mark.Reached.NOTHING);
    }

    Optional<Problem> objection(List<Mark> marks, long now) {
        if (marks.stream().anyMatch(mark -> mark.first() <= of(mark.producer()).sequence())) {
            return Optional.of(
                    new Problem(ErrorCode.CONFLICT, "Another appender came first with the same keys.", null));
        }
        return plus(marks, now).reached.size() <= Mark.MAX_PRODUCERS
                ? Optional.empty()
                : Optional.of(new Problem(
                        ErrorCode.LIMIT_EXCEEDED,
                        "A table takes idempotency keys from at most " + Mark.MAX_PRODUCERS
                                + " producers a week. Use one name for each source, and keep it across restarts.",
                        null));
    }

    /** Forgets the longest silent, if it needs the room. */
    Producers plus(List<Mark> marks, long stamp) {
        if (marks.isEmpty()) {
            return this;
        }
        PMap<String, Mark.Reached> next = HashTreePMap.from(reached);
        for (Mark mark : marks) {
            next = next.plus(mark.producer(), new Mark.Reached(mark.last(), stamp));
        }
        List<String> forgotten = next.entrySet().stream()
                .filter(producer -> producer.getValue().stamp() < stamp - MEMORY)
                .sorted(Comparator.comparingLong((Map.Entry<String, Mark.Reached> producer) ->
                                producer.getValue().stamp())
                        .thenComparing(Map.Entry::getKey))
                .limit(Math.max(0, next.size() - Mark.MAX_PRODUCERS))
                .map(Map.Entry::getKey)
                .toList();
        return new Producers(next.minusAll(forgotten));
    }
}
