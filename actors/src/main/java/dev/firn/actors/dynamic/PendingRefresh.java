package dev.firn.actors.dynamic;

import com.google.common.hash.Hashing;
import dev.firn.actors.account.QueryBinding;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Redelivery;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Cbor;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.DynamicTableMessage.Refresh;
import dev.firn.actors.protocol.Frontier;
import dev.firn.actors.protocol.InputAnswer.Available;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.ReadMessage.ReadAt;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Trigger;
import dev.firn.persistence.version.RefreshMemory;
import dev.firn.persistence.work.ResolvedQuery;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One timestamp that a dynamic table has been asked for: who waits for it, and what its inputs have answered. */
final class PendingRefresh {
    final long timestamp;
    final Trigger trigger;
    final Map<String, ReadAt> consumers = new LinkedHashMap<>();
    final Map<String, Refresh> clients = new LinkedHashMap<>();
    /** Whether the table itself asked for it. */
    boolean ticked;

    /** How far the table or an input had come, if it ended because one had passed its timestamp. */
    long passedAt;

    private final Entity<?> self;
    private final RefreshProgress progress;
    private final long openedAt;
    private final Map<String, Available> answers = new TreeMap<>();
    /** For each input that has been asked: the repeated question, or the renewal of its answer's hold. */
    private final Map<String, Redelivery> redeliveries = new HashMap<>();

    private long deadline;
    private long boundAt;
    private long answeredAt;
    private @Nullable String lastInput;
    private long revision;
    private @Nullable QueryBinding binding;

    PendingRefresh(
            Entity<?> self, RefreshProgress progress, long timestamp, Trigger trigger, long deadline, long revision) {
        this.self = self;
        this.progress = progress;
        this.timestamp = timestamp;
        this.trigger = trigger;
        this.deadline = deadline;
        this.revision = revision;
        this.openedAt = self.now();
    }

    long deadline() {
        return deadline;
    }

    long revision() {
        return revision;
    }

    boolean isScheduled() {
        return trigger == Trigger.SCHEDULED;
    }

    /** The id of the warehouse that someone who waits has offered to run it on. */
    Optional<String> payer() {
        return Stream.concat(
                        clients.values().stream().map(Refresh::payer),
                        consumers.values().stream().map(ReadAt::payer))
                .filter(Objects::nonNull)
                .findFirst();
    }

    boolean isWanted() {
        return ticked || !consumers.isEmpty() || !clients.isEmpty();
    }

    QueryBinding binding() {
        return Objects.requireNonNull(binding);
    }

    Map<String, Available> answers() {
        return answers;
    }

    boolean isReady() {
        return binding != null && answers.size() == binding.inputs().size();
    }

    boolean awaits(String input) {
        return redeliveries.containsKey(input) && !answers.containsKey(input);
    }

    boolean reads(String input) {
        return binding == null || binding.inputs().containsKey(input);
    }

    /**
     * Asks the inputs.
     *
     * @param suspect an input that was suspended last time. It is asked first, so that the others do not work in vain
     */
    void bind(QueryBinding bound, long boundRevision, @Nullable String suspect) {
        binding = bound;
        revision = boundRevision;
        boundAt = self.now();
        answeredAt = boundAt;
        if (suspect != null && isScheduled() && bound.inputs().containsKey(suspect)) {
            ask(suspect);
        } else {
            askTheRest();
        }
    }

    /** Passes an earlier deadline on upstream. */
    void hurry(long earlier) {
        if (earlier < deadline) {
            deadline = earlier;
            Lists.filter(redeliveries.keySet(), this::awaits).forEach(this::ask);
        }
    }

    void accept(Available answer) {
        answers.put(answer.input(), answer);
        answeredAt = self.now();
        lastInput = answer.input();
        replaceRedelivery(
                answer.input(),
                self.renew(addressOf(answer.input()), new ReadMessage.RenewHold(hold(), answer.keepFrom())));
        askTheRest();
    }

    private void askTheRest() {
        if (redeliveries.size() < binding().inputs().size()) {
            Lists.minus(binding().inputs().keySet(), redeliveries.keySet()).forEach(this::ask);
        }
    }

    private void ask(String input) {
        ReadAt read = new ReadAt(
                self.id(),
                timestamp,
                deadline,
                trigger,
                revision,
                progress.consumed(input),
                binding().boundaries().contains(input),
                payer().orElse(null));
        replaceRedelivery(input, self.sendRepeatedly(addressOf(input), read));
    }

    private void replaceRedelivery(String input, Redelivery redelivery) {
        Objects.requireNonNullElse(redeliveries.put(input, redelivery), Redelivery.NONE)
                .cancel();
    }

    /** Tells the inputs that have not answered that they need not. */
    void withdraw() {
        for (String input : Lists.filter(redeliveries.keySet(), this::awaits)) {
            if (addressOf(input).kind() == Address.Kind.DYNAMIC) {
                self.send(Address.dynamicTable(input), new DynamicTableMessage.Withdraw(self.id(), timestamp));
            }
        }
    }

    void close() {
        redeliveries.forEach((input, redelivery) -> {
            redelivery.cancel();
            self.send(addressOf(input), new ReadMessage.Release(hold()));
        });
        redeliveries.clear();
    }

    private Address<ReadMessage> addressOf(String input) {
        return Objects.requireNonNull(binding().inputs().get(input));
    }

    private String hold() {
        return ReadAt.hold(self.id(), timestamp);
    }

    /** Whether an input, the plan or the clock has moved. */
    boolean needsWork(@Nullable RefreshMemory memory) {
        Frontier frontier = progress.frontier();
        ResolvedQuery query = binding().query();
        return frontier == null
                || memory == null
                || !frontier.inputs().equals(versions())
                || query.planChanged(memory)
                || query.clockMoved(frontier.dataTimestamp(), timestamp);
    }

    /** A digest of what a refresh depends on, beside the clock and the machine. The round must be ready. */
    String conditions() {
        QueryBinding bound = binding();
        DynamicTableDefinition table = bound.definition();
        List<CatalogObject> warehouses = Stream.concat(
                        Stream.of(table.warehouse()), table.initializationWarehouse().stream())
                .flatMap(name -> bound.warehouse(name).stream())
                .toList();
        return digest(List.of(versions(), progress.version(), bound.query().fingerprint(), table, warehouses));
    }

    /** The same for a round that has failed. For one that did not bind, the problem stands for them. */
    String conditions(Problem problem) {
        return binding == null ? digest(problem) : conditions();
    }

    private static String digest(Object value) {
        return Hashing.sha256().hashBytes(Cbor.encode(value)).toString();
    }

    boolean clockMovedSince(long earlier) {
        return binding != null && earlier < timestamp && binding.query().clockMoved(earlier, timestamp);
    }

    boolean isVolatile() {
        return binding != null && binding.query().isVolatile();
    }

    /** The frontier after this round. */
    Frontier frontier(@Nullable RefreshMemory memory) {
        Frontier before = progress.frontier();
        long since = answers.values().stream()
                .mapToLong(Available::since)
                .reduce(before == null ? 0 : before.since(), Math::max);
        ResolvedQuery query = binding().query();
        boolean thisInstantOnly = (memory != null && query.planChanged(memory)) || query.clockMoved(since, timestamp);
        return new Frontier(timestamp, thisInstantOnly ? timestamp : since, versions());
    }

    private Map<String, Long> versions() {
        Map<String, Long> versions = new TreeMap<>();
        answers.forEach((input, answer) -> versions.put(input, answer.version().number()));
        return versions;
    }

    /** Where the time has gone until now. */
    RefreshRecord.Waits waits() {
        return new RefreshRecord.Waits(
                Math.max(0, boundAt - openedAt),
                Math.max(0, answeredAt - boundAt),
                lastInput,
                Math.max(0, self.now() - answeredAt));
    }

    long longestUpstreamRun() {
        return answers.values().stream().mapToLong(Available::longestRun).max().orElse(0);
    }

    /** The history's row for a round that ends now, without having run. */
    RefreshRecord ended(RefreshRecord.State state, @Nullable String reason, @Nullable Problem problem) {
        RefreshRecord.Action action = state == RefreshRecord.State.SUCCEEDED ? RefreshRecord.Action.NO_DATA : null;
        return new RefreshRecord(
                null,
                state,
                trigger,
                action,
                reason,
                problem,
                timestamp,
                openedAt,
                self.now(),
                previousTimestamp(),
                lagSeconds(),
                null);
    }

    @Nullable
    Long previousTimestamp() {
        return progress.frontier() == null ? null : progress.reached();
    }

    @Nullable
    Long lagSeconds() {
        return self.definition(DynamicTableDefinition.class)
                .map(DynamicTableDefinition::lagSeconds)
                .orElse(null);
    }
}
