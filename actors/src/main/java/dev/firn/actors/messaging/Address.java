package dev.firn.actors.messaging;

import dev.firn.actors.protocol.AppendHistory;
import dev.firn.actors.protocol.CatalogMessage;
import dev.firn.actors.protocol.CoordinatorMessage;
import dev.firn.actors.protocol.DynamicTableMessage;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.Message;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.protocol.TakeOrdinals;
import dev.firn.actors.protocol.TaskMessage;
import dev.firn.actors.protocol.WarehouseMessage;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import java.util.Locale;
import java.util.Optional;

/**
 * Names an actor. As text it is the actor's name in the cluster and in the journal, such as {@code table-3f2a}.
 *
 * @param <P> the messages that may be sent to it
 * @param id its catalog object's, if it has one
 */
@SuppressWarnings("UnusedTypeParameter") // It only restricts what senders can compile.
public record Address<P extends Message>(Kind kind, String id) {
    public static final Address<CatalogMessage> CATALOG = new Address<>(Kind.CATALOG, Catalog.ACCOUNT);

    /** The coordinator that hears of all waits for leases. */
    public static final Address<CoordinatorMessage> DEADLOCK_DETECTOR = new Address<>(Kind.COORDINATOR, "0");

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

    public static Address<TableMessage> table(String id) {
        return new Address<>(Kind.TABLE, id);
    }

    public static Address<DynamicTableMessage> dynamicTable(String id) {
        return new Address<>(Kind.DYNAMIC, id);
    }

    /** Of a task or an alert. */
    public static Address<TaskMessage> task(String id) {
        return new Address<>(Kind.TASK, id);
    }

    public static Address<WarehouseMessage> warehouse(String id) {
        return new Address<>(Kind.WAREHOUSE, id);
    }

    public static Address<TakeOrdinals> sequence(String id) {
        return new Address<>(Kind.SEQUENCE, id);
    }

    public static Address<AppendHistory> history(String log) {
        return new Address<>(Kind.HISTORY, log);
    }

    /** The actor that decides a transaction. The mapping is part of the journal's format. */
    public static Address<CoordinatorMessage> coordinatorOf(String transaction) {
        return new Address<>(Kind.COORDINATOR, Integer.toString(Math.floorMod(transaction.hashCode(), COORDINATORS)));
    }

    /** The object's actor, if its kind has one. */
    public static Optional<Address<Lifecycle>> of(CatalogObject object) {
        Kind kind = switch (object.kind()) {
            case TABLE, STREAM -> Kind.TABLE;
            case DYNAMIC_TABLE, MATERIALIZED_VIEW -> Kind.DYNAMIC;
            case TASK, ALERT -> Kind.TASK;
            case WAREHOUSE -> Kind.WAREHOUSE;
            case SEQUENCE -> Kind.SEQUENCE;
            default -> null;
        };
        return kind == null ? Optional.empty() : Optional.of(new Address<>(kind, object.id()));
    }

    /** The object's actor, if it is that of a base table or a dynamic table. */
    public static Optional<Address<ReadMessage>> ofTable(CatalogObject object) {
        return of(object).filter(Address::isTable).map(actor -> new Address<>(actor.kind, actor.id));
    }

    public boolean isTable() {
        return kind == Kind.TABLE || kind == Kind.DYNAMIC;
    }

    /** The same actor, for the messages that every actor takes. */
    public Address<Lifecycle> lifecycle() {
        return new Address<>(kind, id);
    }

    public static Address<?> parse(String text) {
        int dash = text.indexOf('-');
        return new Address<>(Kind.valueOf(text.substring(0, dash).toUpperCase(Locale.ROOT)), text.substring(dash + 1));
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + "-" + id;
    }
}
