package dev.firn.actors.dynamic;

import dev.firn.actors.catalog.replica.QueryBinding;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.Redelivery;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.DynamicTableMessage.Refresh;
import dev.firn.actors.protocol.InputAnswer.Available;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.ReadMessage.ReadAt;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Trigger;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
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
    /** Its query is bound first, then its inputs are asked, and then it can run. */
    sealed interface Stage permits Unbound, Asking, ReadyRefresh {}

    private record Unbound() implements Stage {}

    private record Asking(QueryBinding binding, long boundAt, Map<String, Available> answers) implements Stage {}

    final long timestamp;
    final Trigger trigger;
    final long openedAt;
    final Map<String, ReadAt> consumers = new LinkedHashMap<>();
    final Map<String, Refresh> clients = new LinkedHashMap<>();
    /** Whether the table itself asked for it. */
    boolean ticked;

    /** How far the table or an input had come, if it ended because one had passed its timestamp. */
    long passedAt;

    private final Entity<?> self;
    private final RefreshProgress progress;

    /** For each input that has been asked: the repeated question, or the renewal of its answer's hold. */
    private final Map<Address<ReadMessage>, Redelivery> redeliveries = new LinkedHashMap<>();

    private long deadline;
    private long revision;
    private Stage stage = new Unbound();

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
        if (isScheduled()) {
            return Optional.empty();
        }
        return Stream.concat(
                        clients.values().stream().map(Refresh::payer),
                        consumers.values().stream().map(ReadAt::payer))
                .filter(Objects::nonNull)
                .findFirst();
    }

    boolean isWanted() {
        return ticked || !consumers.isEmpty() || !clients.isEmpty();
    }

    /** None until every input has answered. */
    Optional<ReadyRefresh> ready() {
        return stage instanceof ReadyRefresh ready ? Optional.of(ready) : Optional.empty();
    }

    boolean awaits(String input) {
        return stage instanceof Asking asking
                && redeliveries.containsKey(asking.binding().inputs().get(input))
                && !asking.answers().containsKey(input);
    }

    private List<Address<ReadMessage>> awaited() {
        return Lists.filter(redeliveries.keySet(), input -> awaits(input.id()));
    }

    /** Whether it reads the table, or may turn out to once its query is bound. */
    boolean mayRead(String input) {
        return stage instanceof Asking asking
                ? asking.binding().inputs().containsKey(input)
                : ready().map(ready -> ready.answers().containsKey(input)).orElse(true);
    }

    /**
     * Asks the inputs.
     *
     * @param suspect an input that was suspended last time. It is asked first, so that the others do not work in vain
     */
    void bind(QueryBinding binding, long boundRevision, @Nullable String suspect) {
        Asking asking = new Asking(binding, self.now(), new TreeMap<>());
        stage = asking;
        revision = boundRevision;
        Address<ReadMessage> first =
                suspect != null && isScheduled() ? binding.inputs().get(suspect) : null;
        if (first != null) {
            ask(binding, first);
        } else {
            askTheRest(asking, null);
        }
    }

    /** Passes an earlier deadline on upstream. */
    void hurry(long earlier) {
        if (earlier < deadline) {
            deadline = earlier;
            if (stage instanceof Asking asking) {
                awaited().forEach(input -> ask(asking.binding(), input));
            }
        }
    }

    /** Takes the answer of an input that it {@link #awaits}, and keeps that version held. */
    void accept(Available answer) {
        Asking asking = (Asking) stage;
        asking.answers().put(answer.input(), answer);
        Address<ReadMessage> input =
                Objects.requireNonNull(asking.binding().inputs().get(answer.input()));
        replaceRedelivery(
                input,
                self.renew(
                        input,
                        new ReadMessage.RenewHold(hold(), answer.version().pin())));
        askTheRest(asking, answer.input());
    }

    private void askTheRest(Asking asking, @Nullable String lastAnswered) {
        QueryBinding binding = asking.binding();
        if (asking.answers().size() == binding.inputs().size()) {
            stage = new ReadyRefresh(this, binding, asking.answers(), asking.boundAt(), self.now(), lastAnswered);
        } else if (redeliveries.size() < binding.inputs().size()) {
            Lists.minus(binding.inputs().values(), redeliveries.keySet()).forEach(input -> ask(binding, input));
        }
    }

    private void ask(QueryBinding binding, Address<ReadMessage> input) {
        ReadAt read = new ReadAt(
                self.id(),
                timestamp,
                deadline,
                trigger,
                revision,
                progress.consumed(binding, input.id()),
                binding.boundaries().contains(input.id()),
                progress.idleness().isWatching(),
                payer().orElse(null));
        replaceRedelivery(input, self.sendRepeatedly(input, read));
    }

    private void replaceRedelivery(Address<ReadMessage> input, Redelivery redelivery) {
        Objects.requireNonNullElse(redeliveries.put(input, redelivery), Redelivery.NONE)
                .cancel();
    }

    /** Tells the dynamic inputs that have not answered that they need not refresh. */
    void withdraw() {
        for (Address<ReadMessage> input : Lists.filter(awaited(), table -> table.kind() == Address.Kind.DYNAMIC)) {
            self.send(Address.dynamicTable(input.id()), new DynamicTableMessage.Withdraw(self.id(), timestamp));
        }
    }

    void close() {
        redeliveries.forEach((input, redelivery) -> {
            redelivery.cancel();
            self.send(input, new ReadMessage.Release(hold()));
        });
        redeliveries.clear();
    }

    private String hold() {
        return ReadAt.hold(self.id(), timestamp);
    }

    /** A digest of what a failure depended on. If the query did not bind, the problem itself stands for that. */
    String conditions(Problem problem) {
        return ready().map(ready -> ready.conditions(progress)).orElseGet(() -> ReadyRefresh.digest(problem));
    }

    /** The history's row for a refresh that ends now, without having run. */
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
                idleUntil(),
                lagSeconds(),
                null);
    }

    @Nullable
    Long previousTimestamp() {
        return progress.frontier() == null ? null : progress.reached();
    }

    @Nullable
    Long idleUntil() {
        long until = Math.min(progress.idleness().until(), timestamp);
        return until > progress.reached() ? until : null;
    }

    @Nullable
    Double lagSeconds() {
        return self.definition(DynamicTableDefinition.class)
                .map(DynamicTableDefinition::lagSeconds)
                .orElse(null);
    }
}
