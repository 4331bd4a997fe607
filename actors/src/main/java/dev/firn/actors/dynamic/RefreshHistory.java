package dev.firn.actors.dynamic;

import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.JournalEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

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
        List<RefreshRecord> found = new ArrayList<>();
        String actor = Address.dynamicTable(table).toString();
        List<JournalEntry> page = journal.eventsBefore(actor, Long.MAX_VALUE, FIRST_PAGE);
        while (!page.isEmpty()) {
            for (JournalEntry entry : page) {
                RepeatedRefresh run = runIn(entry).orElse(null);
                for (int i = run == null ? -1 : run.count() - 1; run != null && i >= 0; i--) {
                    RefreshRecord refresh = run.get(i);
                    if (found.size() >= limit || Objects.requireNonNull(refresh.endedAt()) < oldest) {
                        return found;
                    }
                    if (filter.test(refresh)) {
                        found.add(refresh);
                    }
                }
            }
            page = journal.eventsBefore(actor, page.get(page.size() - 1).sequence(), PAGE);
        }
        return found;
    }

    private static Optional<RepeatedRefresh> runIn(JournalEntry entry) {
        return DynamicTableActor.TYPE.decode(entry.format(), entry.payload()).flatMap(event -> {
            if (event instanceof DynamicState.Refreshed refreshed) {
                return Optional.of(RepeatedRefresh.of(refreshed.refresh()));
            }
            if (event instanceof DynamicState.Failed failed) {
                return Optional.of(RepeatedRefresh.of(failed.refresh()));
            }
            return event instanceof RepeatedRefresh run ? Optional.of(run) : Optional.empty();
        });
    }
}
