package dev.firn.actors.messaging;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import java.util.Locale;
import java.util.Optional;

/**
 * Names an actor. As text it is the actor's name in the cluster and in the journal, such as {@code table-3f2a}.
 *
 * @param id its catalog object's, if it has one
 */
public record Address(Kind kind, String id) {
    public static final Address CATALOG = new Address(Kind.CATALOG, Catalog.ACCOUNT);

    /** The coordinator that hears of all waits for leases. */
    public static final Address DEADLOCK_DETECTOR = new Address(Kind.COORDINATOR, "0");

    private static final int COORDINATORS = 4;

    public enum Kind {
        CATALOG,
        COORDINATOR,
        HISTORY,
        TABLE,
        DYNAMIC,
        TASK,
        WAREHOUSE,
        SEQUENCE;

        /** Whether the actor exists only while the catalog has its object. */
        public boolean followsCatalog() {
            return this != CATALOG && this != COORDINATOR && this != HISTORY;
        }
    }

    public static Address table(String id) {
        return new Address(Kind.TABLE, id);
    }

    public static Address dynamicTable(String id) {
        return new Address(Kind.DYNAMIC, id);
    }

    /** Of a task or an alert. */
    public static Address task(String id) {
        return new Address(Kind.TASK, id);
    }

    public static Address warehouse(String id) {
        return new Address(Kind.WAREHOUSE, id);
    }

    public static Address sequence(String id) {
        return new Address(Kind.SEQUENCE, id);
    }

    public static Address history(String log) {
        return new Address(Kind.HISTORY, log);
    }

    /** The actor that decides a transaction. The mapping is part of the journal's format. */
    public static Address coordinatorOf(String transaction) {
        return new Address(Kind.COORDINATOR, Integer.toString(Math.floorMod(transaction.hashCode(), COORDINATORS)));
    }

    /** The object's actor, if its kind has one. */
    public static Optional<Address> of(CatalogObject object) {
        return switch (object.kind()) {
            case TABLE, STREAM -> Optional.of(table(object.id()));
            case DYNAMIC_TABLE, MATERIALIZED_VIEW -> Optional.of(dynamicTable(object.id()));
            case TASK, ALERT -> Optional.of(task(object.id()));
            case WAREHOUSE -> Optional.of(warehouse(object.id()));
            case SEQUENCE -> Optional.of(sequence(object.id()));
            default -> Optional.empty();
        };
    }

    public static Address parse(String text) {
        int dash = text.indexOf('-');
        return new Address(Kind.valueOf(text.substring(0, dash).toUpperCase(Locale.ROOT)), text.substring(dash + 1));
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + "-" + id;
    }
}
