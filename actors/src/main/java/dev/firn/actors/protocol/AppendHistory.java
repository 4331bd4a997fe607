package dev.firn.actors.protocol;

import akka.actor.typed.ActorRef;
import java.util.List;

/**
 * Adds encoded entries to a {@link HistoryLog}.
 *
 * @param id chosen by the writer, so that a resent batch is recognized
 */
public record AppendHistory(
        String id, int format, long retentionMicros, List<byte[]> entries, ActorRef<Reply<Done>> replyTo)
        implements Request<Done> {}
