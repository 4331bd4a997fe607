package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The catalog's actor orders changes in a log, and every node folds that log into a catalog of its own. */
public sealed interface CatalogMessage extends Message {
    /**
     * One change in the log: inline if it is small, or else in a file.
     *
     * @param id chosen by the writer, so that a resent change is recognized
     */
    @SuppressWarnings("ArrayRecordComponent") // The bytes are only carried, never compared or changed.
    record Entry(
            String id,
            long revision,
            byte @Nullable [] inline,
            @Nullable String file) {}

    /** A file that holds the whole catalog at a revision. */
    record Image(long revision, String file) {}

    /**
     * What follows the asker's revision, or as much of it as fits.
     *
     * @param image what to start from, if the log no longer reaches back to that revision
     * @param head the newest revision
     */
    record Page(@Nullable Image image, List<Entry> entries, long head) implements Message {}

    /** Asks for what follows a revision. */
    record Fetch(long after, ActorRef<Reply<Page>> replyTo) implements CatalogMessage, Request<Page> {}

    /** As {@link Fetch}, but answered only once there is a newer revision. It replaces the node's earlier watch. */
    record Watch(String node, long after, ActorRef<Reply<Page>> replyTo) implements CatalogMessage, Request<Page> {}

    /** Adds the entry and answers with the length of the log, or with CONFLICT if its revision is not the next. */
    record Append(Entry entry, ActorRef<Reply<LongReply>> replyTo) implements CatalogMessage, Request<LongReply> {}

    /** Shortens the log: the image replaces the entries that it covers. */
    record Condense(Image image) implements CatalogMessage {}
}
