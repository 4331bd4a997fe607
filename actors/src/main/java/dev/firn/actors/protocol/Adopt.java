package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;
import dev.firn.persistence.version.Version;
import org.jspecify.annotations.Nullable;

/**
 * Gives a new table of either kind its first version, whose files are in place. A table that has one ignores it.
 *
 * @param stamp the commit stamp of a base table; the data timestamp of a dynamic one, or none if it is still to be loaded
 * @param suspended whether a dynamic table starts suspended, as a clone does
 */
public record Adopt(Version version, @Nullable Long stamp, boolean suspended, ActorRef<Reply<Done>> replyTo)
        implements TableMessage.Shared, DynamicTableMessage.Shared, Request<Done> {}
