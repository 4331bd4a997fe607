package dev.firn.actors.api;

import java.time.Instant;

/**
 * A batch that is durable in its table.
 *
 * @param rows how many were added: none for a duplicate
 * @param duplicate whether its {@link IdempotencyKey} showed it to be there already
 * @param committedAt an instant from which the table holds the rows, for {@link Command.AwaitWrite} and time travel
 */
public record Appended(long rows, boolean duplicate, Instant committedAt) {}
