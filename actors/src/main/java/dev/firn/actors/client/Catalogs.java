package dev.firn.actors.client;

import dev.firn.actors.catalog.replica.CatalogChange;
import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Problems;
import dev.firn.actors.protocol.GraphChange;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.time.HybridClock;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Dropped;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.TaskDefinition;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.slf4j.LoggerFactory;

/** Reads and changes the catalog. A new data folder's is empty, at version 0. */
public final class Catalogs {
    private final Services services;
    private final HybridClock clock;
    private final Set<String> drafted = ConcurrentHashMap.newKeySet();

    public Catalogs(Services services, HybridClock clock) {
        this.clock = clock;
        this.services = services;
    }

    /** The catalog with all DDL acknowledged so far, on any node. */
    public Catalog current() {
        return services.catalog().current().catalog();
    }

    /** The catalog as this node last heard of it, without asking: no older than any that {@link #current} has given. */
    public Catalog known() {
        return services.catalog().cached().catalog();
    }

    /**
     * Changes the catalog atomically. The function checks its preconditions by throwing, and runs again if another
     * node's change came first. Removing an object removes its children. Removed objects lose their actors, and also
     * their files unless the catalog keeps them for UNDROP. A change that makes a dynamic table read itself is refused
     * with CYCLE. Dynamic tables and warehouses follow their definitions here, so this is also how to alter them.
     *
     * @return the catalog after the change
     */
    public Catalog update(UnaryOperator<Catalog> change) {
        List<CatalogObject> changed = new ArrayList<>();
        List<GraphChange> ended = new ArrayList<>();
        List<CatalogObject> kept = new ArrayList<>();
        CatalogState after = services.catalog().change(state -> {
            CatalogChange planned = CatalogChange.between(state.catalog(), change.apply(state.catalog()));
            changed.clear();
            changed.addAll(planned.put());
            kept.clear();
            kept.addAll(Lists.map(planned.kept(), Dropped::object));
            refuseRevival(state, planned);
            CatalogState changedState = state.apply(state.revision() + 1, planned);
            Catalog next = changedState.catalog();
            services.graph().refuseCycles(changedState, cycleCandidates(state.catalog(), next, planned.put()));
            ended.clear();
            ended.addAll(GraphChanges.of(services, state, next, planned, clock));
            return planned;
        });
        kept.stream()
                .flatMap(object -> Address.of(object).stream())
                .forEach(actor -> services.messenger().send(actor, new Lifecycle.StopIfDropped(after.revision())));
        ended.forEach(version -> services.histories().add(GraphChange.LOG, version));
        changed.stream()
                .filter(object -> object.definition() instanceof DynamicTableDefinition
                        || object.definition() instanceof TaskDefinition
                        || object.kind() == ObjectKind.WAREHOUSE)
                .flatMap(object -> Address.of(object).stream())
                .forEach(actor -> services.messenger().send(actor, new Lifecycle.Wake(after.revision())));
        return after.catalog();
    }

    /** A draft is dropped when its node has left the cluster, and must not be published after that. */
    private void refuseRevival(CatalogState state, CatalogChange change) {
        for (CatalogObject object : change.put()) {
            if (drafted.contains(object.id()) && state.find(object.id()).isEmpty()) {
                throw new SqlException(Problems.DROPPED);
            }
        }
    }

    /**
     * The tables from which to look for a new cycle: the changed ones, or all if a name may now resolve differently, as
     * after a change of a view.
     */
    private static Collection<CatalogObject> cycleCandidates(Catalog before, Catalog after, List<CatalogObject> put) {
        boolean namesMoved = put.stream().anyMatch(object -> switch (object.kind()) {
            case VIEW, FUNCTION -> true;
            case DATABASE, SCHEMA, ROLE -> before.byId(object.id()).isPresent();
            default -> false;
        });
        return namesMoved ? after.objects() : put;
    }

    /**
     * Creates an object that no name leads to yet, to be filled or first loaded, or to serve as a temporary table. An
     * update that adds an object with its id publishes it. Only published objects and drafts have actors.
     */
    public Draft draft(CatalogObject object) {
        CatalogState.Unpublished draft =
                new CatalogState.Unpublished(object, services.membership().self());
        services.catalog().change(state -> {
            CatalogChange publication =
                    CatalogChange.between(state.catalog(), state.catalog().with(object));
            services.graph().refuseCycles(state.apply(state.revision() + 1, publication), List.of(object));
            return CatalogChange.draft(state, draft);
        });
        drafted.add(object.id());
        return () -> {
            drafted.remove(object.id());
            if (services.catalog().cached().drafts().containsKey(object.id())) {
                abandon(object.id());
            }
        };
    }

    /** A failure here must not hide the one that led to it. The draft then goes when this node does. */
    private void abandon(String id) {
        try {
            services.catalog().change(state -> CatalogChange.tidy(state, List.of(id), List.of()));
        } catch (SqlException e) {
            LoggerFactory.getLogger(Catalogs.class).debug("Cannot drop the draft {} yet", id, e);
        }
    }

    /** An object that no name leads to yet. It is dropped if its node stops first. */
    public interface Draft extends AutoCloseable {
        /** Drops the object, unless it has been published. */
        @Override
        void close();
    }
}
