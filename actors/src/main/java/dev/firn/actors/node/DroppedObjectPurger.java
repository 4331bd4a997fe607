package dev.firn.actors.node;

import dev.firn.actors.catalog.replica.CatalogChange;
import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Removes what dropped objects and the drafts of dead nodes have left: their actors, their files and their events. */
final class DroppedObjectPurger {
    private static final Logger LOG = LoggerFactory.getLogger(DroppedObjectPurger.class);
    private static final int AT_ONCE = 256;

    private final Services services;
    private final Runnable retired;
    private final Map<Address<Lifecycle>, CompletableFuture<Done>> retiring = new HashMap<>();

    /** {@code retired} runs, on any thread, when an actor has retired and another pass would get further. */
    DroppedObjectPurger(Services services, Runnable retired) {
        this.services = services;
        this.retired = retired;
    }

    void purge(CatalogState state) {
        expire(state);
        retire(state);
        List<Address<Lifecycle>> purged = Lists.filter(retiring.keySet(), actor -> hasRetired(actor) && erase(actor));
        List<String> orphans = state.drafts().values().stream()
                .filter(draft -> !services.membership().isMember(draft.node()))
                .map(draft -> draft.object().id())
                .toList();
        if (!purged.isEmpty() || !orphans.isEmpty()) {
            services.catalog().change(current -> CatalogChange.tidy(current, orphans, purged));
        }
    }

    private void expire(CatalogState state) {
        long now = services.clock().now();
        if (!CatalogChange.expire(state, now).changesNothing()) {
            services.catalog().change(current -> CatalogChange.expire(current, now));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback only asks for another pass.
    private void retire(CatalogState state) {
        for (Address<Lifecycle> gone :
                Lists.filter(retiring.keySet(), actor -> !state.doomed().contains(actor))) {
            Objects.requireNonNull(retiring.remove(gone)).cancel(false);
        }
        for (Address<Lifecycle> actor : state.doomed()) {
            if (!retiring.containsKey(actor) && retiring.size() < AT_ONCE) {
                CompletableFuture<Done> answer = services.messenger().waitFor(actor, Lifecycle.Retire::new);
                retiring.put(actor, answer);
                answer.thenRun(retired);
            }
        }
    }

    private boolean hasRetired(Address<Lifecycle> actor) {
        CompletableFuture<Done> answer = Objects.requireNonNull(retiring.get(actor));
        return answer.isDone() && !answer.isCompletedExceptionally();
    }

    private boolean erase(Address<Lifecycle> actor) {
        if (services.messenger().isClosed()) {
            return false;
        }
        try {
            if (actor.isTable()) {
                services.storage().drop(actor.id());
            }
            Await.answer(services.journal().erase(actor.toString()));
            return true;
        } catch (SqlException e) {
            LOG.warn("Cannot yet delete what is left of {}: {}", actor, e.getMessage());
            return false;
        }
    }
}
