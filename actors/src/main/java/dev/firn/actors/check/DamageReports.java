package dev.firn.actors.check;

import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.persistence.store.Damage;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.DynamicTableDefinition;
import dev.firn.planner.error.SqlException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hears of the damage that anything on a node meets. It logs it, and has a dynamic table rebuild itself. */
public final class DamageReports {
    private static final Logger LOG = LoggerFactory.getLogger(DamageReports.class);

    private final Services services;
    private final Set<String> suspects = ConcurrentHashMap.newKeySet();

    public DamageReports(Services services) {
        this.services = services;
    }

    /** Gives the error for the damage. It never blocks. */
    public SqlException report(Damage found) {
        CatalogState state = services.catalog().cached();
        Damage damage = state.named(found);
        LOG.error("{}", damage.text());
        services.metrics().damage().reports().increment();
        Optional<CatalogObject> table = Optional.ofNullable(damage.table()).flatMap(state::find);
        Definition definition = table.map(CatalogObject::definition).orElse(null);
        if (definition instanceof DynamicTableDefinition dynamic
                && dynamic.frozenWhere().isEmpty()) {
            String id = table.orElseThrow().id();
            suspects.add(id);
            services.messenger().send(Address.dynamicTable(id), new DynamicTableMessage.Suspect());
            return damage.error(
                    "Its next refresh rebuilds it. Try again then, and run 'firn check' to find all damage.");
        }
        return definition instanceof Definition.Stored
                ? damage.error("Run 'firn check' to find all damage. Then restore a backup, or replace the table.")
                : damage.error();
    }

    /** The dynamic tables that have been told of damage. They must have recorded that before the node stops. */
    public Set<String> suspects() {
        return suspects;
    }
}
