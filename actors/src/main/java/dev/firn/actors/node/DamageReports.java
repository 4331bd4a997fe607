package dev.firn.actors.node;

import dev.firn.actors.catalog.replica.CatalogState;
import dev.firn.actors.entity.Services;
import dev.firn.persistence.store.Damage;
import dev.firn.planner.error.SqlException;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hears of the damage that anything on a node meets. */
public final class DamageReports {
    private static final Logger LOG = LoggerFactory.getLogger(DamageReports.class);

    private final Services services;

    DamageReports(Services services) {
        this.services = services;
    }

    /** Gives the error for the damage. It never blocks. */
    public SqlException report(Damage found) {
        Damage damage = named(found, services.catalog().cached());
        LOG.error("{}", damage.text());
        return damage.error();
    }

    /** With its table's name in place of the id, if the catalog has it. */
    static Damage named(Damage damage, CatalogState state) {
        return Optional.ofNullable(damage.table())
                .flatMap(state::find)
                .map(table -> damage.ownedBy("The table " + state.nameOf(table.id())))
                .orElse(damage);
    }
}
