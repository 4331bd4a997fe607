package dev.firn.actors.client;

import dev.firn.actors.protocol.DynamicTableStatus;
import dev.firn.actors.protocol.GraphChange;
import dev.firn.actors.protocol.ReadMessage;
import dev.firn.actors.protocol.RefreshRecord;
import dev.firn.actors.protocol.Trigger;
import dev.firn.persistence.version.Version;
import dev.firn.persistence.version.Written;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Dynamic tables, by id. To create one: draft it, refresh it with the trigger CREATION, and publish it. To alter one,
 * update the catalog.
 */
public interface DynamicTables {
    /**
     * Refreshes the tables and all upstream of them to one timestamp, which covers every write acknowledged so far.
     * It works on suspended tables. If any fails, its problem is thrown once all have ended.
     *
     * @param trigger MANUAL, or CREATION for a first load
     * @return each table's refresh, in the order given
     */
    List<RefreshRecord> refresh(List<String> tables, Trigger trigger, CompletionStage<?> cancelled);

    /** A manual refresh in which every table that it reaches runs on the warehouse with that id. */
    void refreshOn(String warehouse, List<String> tables, CompletionStage<?> cancelled);

    /**
     * Gives a draft the rows of another table.
     *
     * @param dataTimestamp none if they are only the start of its first load
     * @param suspended whether it starts suspended, as a clone does
     */
    void adopt(Version version, @Nullable Long dataTimestamp, boolean suspended);

    /**
     * Commits a change of the rows that are frozen under a condition, and gives its stamp.
     *
     * @param read a version no later than the one from which any rows to delete were read
     */
    long amend(Version read, Written change, String frozenWhere);

    /** The table's latest version alone. The snapshot's timestamp is its data timestamp. */
    Snapshot read(String table);

    /** Stops scheduled refreshes of the table and of all downstream of it. */
    void suspend(String table);

    /** Undoes a suspension. The table stays suspended while one upstream of it is, as its status says. */
    void resume(String table);

    /** The status of each table, leaving out any that was dropped meanwhile. */
    Map<String, DynamicTableStatus> status(Collection<String> tables);

    /**
     * What VERIFY compares: the table's latest version and the consumed version of each input. The snapshot's
     * timestamp is the data timestamp.
     */
    Snapshot readWithInputs(String table);

    /** The latest version with its frontier. Its files are not held. */
    ReadMessage.Held frontier(String table);

    /**
     * The latest refreshes that pass the filter, newest first, with any that is running. It has every refresh that was
     * acknowledged before the status was taken.
     *
     * @param since those that ended earlier are left out
     */
    List<RefreshRecord> history(
            String table, DynamicTableStatus status, long since, Predicate<RefreshRecord> filter, int limit);

    /** What each table reads today; nothing if its query does not compile. */
    Map<String, List<GraphChange.Input>> inputs(Collection<String> tables);
}
