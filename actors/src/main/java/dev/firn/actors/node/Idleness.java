package dev.firn.actors.node;

import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.protocol.Lifecycle;
import dev.firn.actors.protocol.Number64;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Waits until a node's actors have nothing left to do but wait for the clock. */
final class Idleness {
    private Idleness() {}

    /** One actor can set another off, so it asks until two rounds find that no actor has had a turn in between. */
    static void await(Services services) {
        Map<Address, Long> before = null;
        for (Map<Address, Long> turns = ask(services); !turns.equals(before); turns = ask(services)) {
            before = turns;
        }
    }

    private static Map<Address, Long> ask(Services services) {
        Map<Address, CompletableFuture<Number64>> asked = new HashMap<>();
        services.account().cached().catalog().objects().stream()
                .flatMap(object -> Address.of(object).stream())
                .forEach(actor -> asked.put(actor, services.post().waitFor(actor, Lifecycle.AwaitIdle::new)));
        Map<Address, Long> turns = new HashMap<>();
        asked.forEach((actor, answer) -> {
            try {
                turns.put(actor, Await.answer(answer).value());
            } catch (SqlException e) {
                if (e.code() != ErrorCode.NOT_FOUND) {
                    throw e;
                }
            }
        });
        return turns;
    }
}
