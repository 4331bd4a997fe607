package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.DynamicTableMessage.Refresh;
import dev.firn.actors.protocol.DynamicTableMessage.Refreshed;
import dev.firn.actors.protocol.Reply;
import dev.firn.planner.plan.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Clients' requests for a refresh. Those that arrive during one share the next. */
final class ManualRequests {
    private final Entity<?> self;
    private final RefreshProgress progress;
    private final RefreshQueue queue;
    private final Map<String, Refresh> parked = new LinkedHashMap<>();

    ManualRequests(Entity<?> self, RefreshProgress progress, RefreshQueue queue) {
        this.self = self;
        this.progress = progress;
        this.queue = queue;
    }

    void receive(Refresh request) {
        Optional<Reply<Refreshed>> outcome = queue.outcomeOf(request.id());
        Optional<PendingRefresh> joined = pendingFor(request.id());
        if (outcome.isPresent()) {
            self.answer(request, outcome.get());
        } else if (joined.isPresent()) {
            joined.get().clients.put(request.id(), request);
        } else if (request.orLater()) {
            parked.put(request.id(), request);
        } else if (request.timestamp() <= progress.reached()
                || queue.at(request.timestamp())
                        .filter(PendingRefresh::isScheduled)
                        .isPresent()) {
            queue.tell(request, Reply.of(new Refreshed(null, Math.max(request.timestamp(), progress.reached()))));
        } else {
            open(request.timestamp(), List.of(request));
        }
    }

    /** Takes a request back, and gives the refresh that it waited for. */
    Optional<PendingRefresh> cancel(String id) {
        queue.forget(id);
        parked.remove(id);
        Optional<PendingRefresh> joined = pendingFor(id);
        joined.ifPresent(pending -> pending.clients.remove(id));
        return joined;
    }

    /** Queues one refresh for all parked requests, unless an earlier one is under way. It says whether it did. */
    boolean launch() {
        if (parked.isEmpty() || queue.all().stream().anyMatch(pending -> !pending.clients.isEmpty())) {
            return false;
        }
        List<Refresh> sharing = List.copyOf(parked.values());
        parked.clear();
        long timestamp = sharing.stream().mapToLong(Refresh::timestamp).reduce(progress.reached() + 1, Math::max);
        while (queue.at(timestamp).isPresent()) {
            timestamp++;
        }
        open(timestamp, sharing);
        return true;
    }

    private void open(long timestamp, List<Refresh> clients) {
        long revision = clients.stream().mapToLong(Refresh::revision).max().orElseThrow();
        queue.join(
                timestamp,
                clients.get(0).trigger(),
                self.now(),
                revision,
                pending -> clients.forEach(client -> pending.clients.put(client.id(), client)));
    }

    private Optional<PendingRefresh> pendingFor(String id) {
        return Lists.find(queue.all(), pending -> pending.clients.containsKey(id));
    }
}
