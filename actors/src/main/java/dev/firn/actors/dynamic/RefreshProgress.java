package dev.firn.actors.dynamic;

import dev.firn.actors.catalog.replica.QueryBinding;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.persistence.version.EditTotals;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.PlanStamp;
import dev.firn.planner.catalog.Predecessor;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.time.Ticks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A dynamic table's frontier, including what is not in the journal yet. NO_DATA ticks and skips are not worth an event
 * each: they are recorded with the next refresh that does work, when a client is about to see them, or after five
 * minutes.
 */
final class RefreshProgress {
    private static final int MAX_UNWRITTEN = 32;
    private static final long LONGEST_UNWRITTEN = 300 * Ticks.SECOND;
    private static final int REMEMBERED = 256;

    /**
     * A version, and the instants for which it is the answer.
     *
     * @param revision of the catalog under which that was found
     */
    record Span(long since, long until, long version, long revision) {}

    private final Entity<DynamicState> self;
    private final RefreshReporter reporter;
    private final List<RepeatedRefresh> unwritten = new ArrayList<>();
    private final Deque<Span> spans = new ArrayDeque<>();
    private final Idleness idleness;
    private @Nullable Frontier frontier;
    private long rewrittenAt;

    RefreshProgress(Entity<DynamicState> self, RefreshReporter reporter) {
        this.reporter = reporter;
        this.self = self;
        idleness = new Idleness(self, () -> frontier);
        rewrittenAt = self.state().version().sequence();
        frontier = self.state().frontier();
        if (frontier != null) {
            reach(frontier, 0);
        }
    }

    @Nullable
    Frontier frontier() {
        return frontier;
    }

    /** How far past the frontier the rows are known to be right. */
    Idleness idleness() {
        return idleness;
    }

    /** The data timestamp; 0 before the first load. */
    long reached() {
        return frontier == null ? 0 : frontier.dataTimestamp();
    }

    @Nullable
    RefreshMemory memory() {
        return self.state().memory();
    }

    long version() {
        return self.state().version().number();
    }

    /** The stamp of the table's definition, if its rows are still those of an earlier one. */
    Optional<PlanStamp> redefinition() {
        return self.definition(DynamicTableDefinition.class)
                .flatMap(PlanStamp::of)
                .filter(stamp ->
                        self.state().builtUnder().filter(stamp::outdates).isPresent());
    }

    /** Notes that the rows are now those of this definition. Consumers no longer get versions from before it. */
    void conform(DynamicTableDefinition table) {
        PlanStamp.of(table)
                .filter(stamp -> stamp.at() > self.state().conformedTo())
                .ifPresent(stamp -> {
                    write();
                    self.record(new DynamicState.Conformed(stamp.at()));
                    while (spans.size() > 1) {
                        spans.removeFirst();
                    }
                });
    }

    /** Notes a report of damage to the table, unless it has frozen rows, which no refresh can bring back. */
    void suspect() {
        if (!isSuspected()
                && frontier != null
                && self.definition(DynamicTableDefinition.class)
                        .filter(table -> table.frozenWhere().isEmpty())
                        .isPresent()) {
            self.record(new DynamicState.Suspected(self.now()));
        }
    }

    boolean isSuspected() {
        return self.state().suspectedAt() != null;
    }

    /** A refresh has found the table sound, or has rebuilt it. */
    void clearSuspicion() {
        if (isSuspected()) {
            self.record(new DynamicState.Suspected(null));
        }
    }

    /** Since when the table needs a refresh whatever its lag: after a new definition, or a report of damage. */
    Optional<Long> urgentSince() {
        return redefinition()
                .map(PlanStamp::at)
                .or(() -> Optional.ofNullable(self.state().suspectedAt()));
    }

    boolean hasUnwritten() {
        return !unwritten.isEmpty();
    }

    long consumed(String input) {
        return frontier == null ? 0 : frontier.inputs().getOrDefault(input, 0L);
    }

    /** The same for an input of a query, which may go on from a table that it replaced. */
    long consumed(QueryBinding binding, String input) {
        return consumed(consumedAs(binding, input));
    }

    /** The id under which the frontier has one of the input's versions: a predecessor's, or else its own. */
    String consumedAs(QueryBinding binding, String input) {
        if (consumed(input) > 0) {
            return input;
        }
        return Lists.find(
                        binding.catalog().byId(input).map(Predecessor::of).orElse(List.of()),
                        old -> consumed(old.table()) > 0 && consumed(old.table()) <= old.lastShared())
                .map(Predecessor::table)
                .orElse(input);
    }

    /** The answer for an instant that the table has reached or passed, if it has one. */
    Optional<Span> spanAt(long instant) {
        return spans.stream()
                .filter(span -> span.since() <= instant && instant <= span.until())
                .filter(span -> self.state().contents().retains(span.version()))
                .findFirst();
    }

    /** Notes the refresh that has just been recorded. */
    void refreshed(DynamicState.Refreshed event, long revision) {
        reporter.ended(event.refresh());
        EditTotals edit = event.edit();
        // Rows that have frozen are written again if they have columns that read the clock.
        if (edit != null
                && (event.refresh().action() != RefreshRecord.Action.INCREMENTAL
                        || (edit.clockings() > 0 && edit.deleted() > 0))) {
            rewrittenAt = self.state().version().sequence();
        }
        reach(event.frontier(), revision);
    }

    /** The sequence number of the last commit that may have moved frozen rows. */
    long rewrittenAt() {
        return rewrittenAt;
    }

    /** Notes the change of frozen rows that has just been recorded. Consumers get it with the next data timestamp. */
    void amended() {
        rewrittenAt = self.state().version().sequence();
    }

    void adopted(Version version, @Nullable Long dataTimestamp) {
        Frontier first = dataTimestamp == null ? null : new Frontier(dataTimestamp, dataTimestamp, Map.of());
        if (version.checkpoint() != null) {
            self.record(new DynamicState.Adopted(version, first));
        }
        if (first != null) {
            reach(first, 0);
            // A clone inherits its source's stamp. Rows with a later data timestamp already match that definition.
            self.definition(DynamicTableDefinition.class)
                    .filter(table -> PlanStamp.of(table)
                            .filter(stamp -> stamp.at() <= reached())
                            .isPresent())
                    .ifPresent(this::conform);
        }
    }

    void noData(Frontier later, long revision, RefreshRecord refresh) {
        reach(later, revision);
        note(refresh);
        if (self.state().failures() > 0) {
            write();
        }
    }

    void failed(RefreshRecord refresh) {
        write();
        self.record(new DynamicState.Failed(refresh));
        reporter.ended(refresh);
    }

    /** Adds to the history a refresh that changed nothing. */
    void note(RefreshRecord refresh) {
        int last = unwritten.size() - 1;
        Optional<RepeatedRefresh> longer =
                last < 0 ? Optional.empty() : unwritten.get(last).plus(refresh);
        longer.ifPresentOrElse(run -> unwritten.set(last, run), () -> unwritten.add(RepeatedRefresh.of(refresh)));
        reporter.ended(refresh);
        if (unwritten.size() > MAX_UNWRITTEN
                || self.now() - unwritten.get(0).first().startedAt() > LONGEST_UNWRITTEN) {
            write();
        }
    }

    /** Brings the journal up to date. */
    void write() {
        writeHistory();
        if (frontier != null && !frontier.equals(self.state().frontier())) {
            self.record(new DynamicState.Advanced(frontier.dataTimestamp(), frontier.since()));
        }
    }

    /** The same before an event that brings a frontier of its own. */
    void writeHistory() {
        unwritten.forEach(self::record);
        unwritten.clear();
    }

    private void reach(Frontier later, long revision) {
        frontier = later;
        long version = version();
        Span last = spans.peekLast();
        if (last != null && last.version() == version && last.since() == later.since()) {
            spans.removeLast();
        } else if (spans.size() == REMEMBERED) {
            spans.removeFirst();
        }
        spans.add(new Span(later.since(), later.dataTimestamp(), version, revision));
    }
}
