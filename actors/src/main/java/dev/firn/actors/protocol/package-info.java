/**
 * The actors' messages and the values in them. Every request is idempotent: send it again until it is answered. No
 * message exceeds 64 KiB, and instants are microseconds since the epoch. Internal.
 */
@NullMarked
package dev.firn.actors.protocol;

import org.jspecify.annotations.NullMarked;
