package dev.firn.actors.entity;

import dev.firn.actors.protocol.Done;
import dev.firn.actors.protocol.HistoryLog;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/**
 * What has happened, as logs that all nodes share. A node writes what it has gathered once a second, before it reads,
 * and when it stops, so a crash loses at most the last second of entries that were not flushed.
 */
public interface Histories {
    /** Adds an entry. It never blocks or fails, so an actor may call it. */
    <T> void add(HistoryLog<T> log, T entry);

    /** Starts writing what has been added on this node. The result completes once that is durable. */
    CompletableFuture<Done> flush();

    /**
     * The entries that pass the filter, the last added first. It blocks.
     *
     * @param since entries added before this instant may be left out
     */
    <T> List<T> read(HistoryLog<T> log, long since, Predicate<T> filter, int limit);
}
