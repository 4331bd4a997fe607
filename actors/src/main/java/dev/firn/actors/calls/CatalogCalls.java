package dev.firn.actors.calls;

import dev.firn.actors.account.CatalogChange;
import dev.firn.actors.account.CatalogState;
import dev.firn.actors.client.Catalogs;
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

/** DDL: a change is worked out and checked on this node, then offered to the catalog's actor. */
public final class CatalogCalls implements Catalogs {
    private final Services services;
    private final HybridClock clock;
    private final Set<String> drafted = ConcurrentHashMap.newKeySet();

    public CatalogCalls(Services services, HybridClock clock) {
        this.clock = clock;
        this.services = services;
    }

    @Override
    public Catalog current() {
        return services.account().current().catalog();
    }

    @Override
    public Catalog known() {
        return services.account().cached().catalog();
    }

    @Override
    public Catalog update(UnaryOperator<Catalog> change) {
        List<CatalogObject> changed = new ArrayList<>();
        List<GraphChange> ended = new ArrayList<>();
        List<CatalogObject> kept = new ArrayList<>();
        CatalogState after = services.account().change(account -> {
            CatalogChange planned = CatalogChange.between(account.catalog(), change.apply(account.catalog()));
            changed.clear();
            changed.addAll(planned.put());
            kept.clear();
            kept.addAll(Lists.map(planned.kept(), Dropped::object));
            refuseRevival(account, planned);
            CatalogState changedAccount = account.apply(account.revision() + 1, planned);
            Catalog next = changedAccount.catalog();
            services.graph().refuseCycles(changedAccount, suspects(account.catalog(), next, planned.put()));
            ended.clear();
            ended.addAll(GraphChanges.of(services, account, next, planned, clock));
            return planned;
        });
        kept.stream()
                .flatMap(object -> Address.of(object).stream())
                .forEach(actor -> services.post().send(actor, new Lifecycle.Shelve(after.revision())));
        ended.forEach(version -> services.histories().add(GraphChange.LOG, version));
        changed.stream()
                .filter(object -> object.definition() instanceof DynamicTableDefinition
                        || object.definition() instanceof TaskDefinition
                        || object.kind() == ObjectKind.WAREHOUSE)
                .flatMap(object -> Address.of(object).stream())
                .forEach(actor -> services.post().send(actor, new Lifecycle.Wake(after.revision())));
        return after.catalog();
    }

    /** A draft is dropped when its node has left the cluster, and must not be published after that. */
    private void refuseRevival(CatalogState account, CatalogChange change) {
        for (CatalogObject object : change.put()) {
            if (drafted.contains(object.id()) && account.find(object.id()).isEmpty()) {
                throw new SqlException(Problems.DROPPED);
            }
        }
    }

    /** A new cycle passes through a changed dynamic table, unless a name now leads elsewhere by way of something else. */
    private static Collection<CatalogObject> suspects(Catalog before, Catalog after, List<CatalogObject> put) {
        boolean namesMoved = put.stream().anyMatch(object -> switch (object.kind()) {
            case VIEW, FUNCTION -> true;
            case DATABASE, SCHEMA, ROLE -> before.byId(object.id()).isPresent();
            default -> false;
        });
        return namesMoved ? after.objects() : put;
    }

    @Override
    public Draft draft(CatalogObject object) {
        CatalogState.Unpublished draft =
                new CatalogState.Unpublished(object, services.membership().self());
        services.account().change(account -> {
            CatalogChange publication =
                    CatalogChange.between(account.catalog(), account.catalog().with(object));
            services.graph().refuseCycles(account.apply(account.revision() + 1, publication), List.of(object));
            return CatalogChange.draft(account, draft);
        });
        drafted.add(object.id());
        return () -> {
            drafted.remove(object.id());
            if (services.account().cached().drafts().containsKey(object.id())) {
                abandon(object.id());
            }
        };
    }

    /** A failure here must not hide the one that led to it. The draft then goes when this node does. */
    private void abandon(String id) {
        try {
            services.account().change(account -> CatalogChange.tidy(account, List.of(id), List.of()));
        } catch (SqlException e) {
            LoggerFactory.getLogger(CatalogCalls.class).debug("Cannot drop the draft {} yet", id, e);
        }
    }
}
