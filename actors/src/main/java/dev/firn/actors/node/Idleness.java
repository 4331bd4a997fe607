package dev.firn.actors.node;

import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.LongReply;
import java.util.List;
import java.util.Map;

/** Waits until a node's actors have nothing left to do but wait for the clock. */
final class Idleness {
    private Idleness() {}

    /** One actor can set another off, so it asks until two rounds find that no actor has had a turn in between. */
    static void await(Services services) {
        Map<Address<Lifecycle>, LongReply> before = null;
        for (Map<Address<Lifecycle>, LongReply> turns = ask(services); !turns.equals(before); turns = ask(services)) {
            before = turns;
        }
    }

    private static Map<Address<Lifecycle>, LongReply> ask(Services services) {
        List<Address<Lifecycle>> actors = services.catalog().cached().catalog().objects().stream()
                .flatMap(object -> Address.of(object).stream())
                .toList();
        return Await.each(actors, actor -> services.messenger().waitFor(actor, Lifecycle.AwaitIdle::new));
    }
}
