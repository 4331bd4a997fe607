package dev.firn.actors.dynamic;

import dev.firn.actors.entity.Entity;
import dev.firn.actors.protocol.DynamicTableMessage.Refresh;
import dev.firn.actors.protocol.DynamicTableMessage.Refreshed;
import dev.firn.actors.protocol.Reply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Clients' requests for a refresh. Those that arrive during one share the next. */
final class ManualRequests {
    private final Entity<?> self;
    private final Progress progress;
    private final PendingRefreshes rounds;
    private final Map<String, Refresh> parked = new LinkedHashMap<>();

    ManualRequests(Entity<?> self, Progress progress, PendingRefreshes rounds) {
        this.self = self;
        this.progress = progress;
        this.rounds = rounds;
    }

    void receive(Refresh request) {
        Optional<Reply<Refreshed>> outcome = rounds.outcomeOf(request.id());
        Optional<PendingRefresh> joined = roundOf(request.id());
        if (outcome.isPresent()) {
            self.answer(request, outcome.get());
        } else if (joined.isPresent()) {
            joined.get().clients.put(request.id(), request);
        } else if (request.orLater()) {
            parked.put(request.id(), request);
        } else if (request.timestamp() <= progress.reached()
                || rounds.at(request.timestamp())
                        .filter(PendingRefresh::isScheduled)
                        .isPresent()) {
            rounds.tell(request, Reply.of(new Refreshed(null, Math.max(request.timestamp(), progress.reached()))));
        } else {
            open(request.timestamp(), List.of(request));
        }
    }

    /** Takes a request back, and gives the round that it waited for. */
    Optional<PendingRefresh> cancel(String id) {
        rounds.forget(id);
        parked.remove(id);
        Optional<PendingRefresh> joined = roundOf(id);
        joined.ifPresent(round -> round.clients.remove(id));
        return joined;
    }

    /** Opens one round for all parked requests, unless an earlier one is under way. It says whether it did. */
    boolean launch() {
        if (parked.isEmpty() || rounds.all().stream().anyMatch(round -> !round.clients.isEmpty())) {
            return false;
        }
        List<Refresh> sharing = List.copyOf(parked.values());
        parked.clear();
        long timestamp = sharing.stream().mapToLong(Refresh::timestamp).reduce(progress.reached() + 1, Math::max);
        while (rounds.at(timestamp).isPresent()) {
            timestamp++;
        }
        open(timestamp, sharing);
        return true;
    }

    private void open(long timestamp, List<Refresh> clients) {
        long revision = clients.stream().mapToLong(Refresh::revision).max().orElseThrow();
        rounds.join(
                timestamp,
                clients.get(0).trigger(),
                self.now(),
                revision,
                round -> clients.forEach(client -> round.clients.put(client.id(), client)));
    }

    private Optional<PendingRefresh> roundOf(String id) {
        return rounds.all().stream()
                .filter(round -> round.clients.containsKey(id))
                .findFirst();
    }
}
