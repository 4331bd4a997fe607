package dev.firn.actors.transaction;

import dev.firn.actors.entity.Event;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;

/** A coordinator's state: the decisions that someone may still ask for, by transaction. */
record Decisions(Map<String, Decision> open) {
    /** A commit with its stamp and its tables, or an abort with neither. */
    record Decision(@Nullable Long stamp, List<String> tables, long decidedAt) {}

    /** A decision, and earlier ones that are no longer needed. */
    record Decided(String transaction, Decision decision, List<String> forgotten) implements Event {}

    Decisions apply(Event event) {
        Decided decided = (Decided) event;
        return new Decisions(
                HashTreePMap.from(open).minusAll(decided.forgotten()).plus(decided.transaction(), decided.decision()));
    }
}
