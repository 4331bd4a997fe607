/**
 * Firn's typed actor protocol. Get the reference from {@code Firn.actor()} or {@code Connection.actor()}, and send it a
 * {@link dev.firn.actors.api.Command}.
 *
 * <p>The actor lives in the JVM that opened Firn, and these messages are not serialized. With {@code dev.firn.runtime}
 * and {@code dev.firn.runtime.testkit}, this package is the whole public API.
 */
@NullMarked
package dev.firn.actors.api;

import org.jspecify.annotations.NullMarked;
