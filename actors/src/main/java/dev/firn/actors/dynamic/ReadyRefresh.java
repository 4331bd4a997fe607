package dev.firn.actors.dynamic;

import com.google.common.hash.Hashing;
import dev.firn.actors.catalog.replica.QueryBinding;
import dev.firn.actors.messaging.Cbor;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.InputAnswer.Available;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A pending refresh whose inputs have all answered.
 *
 * @param answers each input's version at the timestamp, by id
 * @param lastInput the input that answered last; none if there are no inputs
 */
record ReadyRefresh(
        PendingRefresh pending,
        QueryBinding binding,
        Map<String, Available> answers,
        long boundAt,
        long readyAt,
        @Nullable String lastInput)
        implements PendingRefresh.Stage {
    /** Whether an input has answered with less than was already consumed, which only a stale copy of its actor does. */
    boolean hasOlderInput(RefreshProgress progress) {
        return answers.values().stream()
                .anyMatch(answer -> answer.version().number() < progress.consumed(binding, answer.input()));
    }

    /** Whether it is expected beforehand to build the table afresh. */
    boolean initializes(RefreshProgress progress) {
        RefreshMemory memory = progress.memory();
        return memory == null || progress.isSuspected() || binding.query().planChanged(memory);
    }

    /** Whether an input, the plan or the clock has moved. */
    boolean needsWork(RefreshProgress progress) {
        Frontier frontier = progress.frontier();
        return frontier == null
                || initializes(progress)
                || !frontier.inputs().equals(versions())
                || clockMovedSince(frontier.dataTimestamp());
    }

    boolean clockMovedSince(long earlier) {
        return binding.query().clockMoved(earlier, pending.timestamp);
    }

    /** The frontier after this refresh. */
    Frontier frontier(RefreshProgress progress) {
        Frontier before = progress.frontier();
        long since = answers.values().stream()
                .mapToLong(Available::since)
                .reduce(before == null ? 0 : before.since(), Math::max);
        boolean thisInstantOnly = (progress.memory() != null && initializes(progress)) || clockMovedSince(since);
        return new Frontier(pending.timestamp, thisInstantOnly ? pending.timestamp : since, versions());
    }

    private Map<String, Long> versions() {
        Map<String, Long> versions = new TreeMap<>();
        answers.forEach((input, answer) -> versions.put(input, answer.version().number()));
        return versions;
    }

    /** A digest of all that the refresh depends on, apart from the clock and the machine. */
    String conditions(RefreshProgress progress) {
        DynamicTableDefinition table = binding.definition();
        List<CatalogObject> warehouses = Stream.concat(
                        Stream.of(table.warehouse()), table.initializationWarehouse().stream())
                .flatMap(name -> binding.warehouse(name).stream())
                .toList();
        return digest(List.of(versions(), progress.version(), binding.query().fingerprint(), table, warehouses));
    }

    static String digest(Object value) {
        return Hashing.sha256().hashBytes(Cbor.encode(value)).toString();
    }

    /** Where the time has gone between the request and now. */
    RefreshRecord.Waits waits(long now) {
        return new RefreshRecord.Waits(
                Math.max(0, boundAt - pending.openedAt),
                Math.max(0, readyAt - boundAt),
                lastInput,
                Math.max(0, now - readyAt));
    }

    long longestUpstreamRun() {
        return answers.values().stream().mapToLong(Available::longestRun).max().orElse(0);
    }
}
