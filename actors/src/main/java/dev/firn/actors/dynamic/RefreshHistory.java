package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Event;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.persistence.journal.Journal;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a dynamic table's refreshes back from its events, which stay in the journal for that purpose. It blocks. */
public final class RefreshHistory {
    static final int KEPT_EVENTS = Math.max(100, Integer.getInteger("firn.history.table-events", 20_000));

    private static final long WINDOW = TimeUnit.DAYS.toMicros(7);
    private static final int FIRST_PAGE = 16;
    private static final int PAGE = 256;

    private RefreshHistory() {}

    /** The latest refreshes that ended since an instant, and within seven days, and pass the filter; newest first. */
    public static List<RefreshRecord> read(
            Journal journal, String table, long now, long since, Predicate<RefreshRecord> filter, int limit) {
        long oldest = Math.max(since, now - WINDOW);
        return DynamicTableActor.TYPE
                .eventsNewestFirst(journal, Address.dynamicTable(table), FIRST_PAGE, PAGE)
                .flatMap(RefreshHistory::refreshesIn)
                .takeWhile(refresh -> Objects.requireNonNull(refresh.endedAt()) >= oldest)
                .filter(filter)
                .limit(limit)
                .toList();
    }

    private static Stream<RefreshRecord> refreshesIn(Event event) {
        if (event instanceof RepeatedRefresh run) {
            return IntStream.rangeClosed(1, run.count()).mapToObj(back -> run.get(run.count() - back));
        }
        if (event instanceof DynamicState.Refreshed refreshed) {
            return Stream.of(refreshed.refresh());
        }
        return event instanceof DynamicState.Failed failed ? Stream.of(failed.refresh()) : Stream.empty();
    }
}
