/**
 * The actors' messages and the values in them. Every request is idempotent: send it again until it is answered. No
 * message exceeds 64 KiB, and instants are microseconds since the epoch.
 */
@NullMarked
package dev.firn.actors.api;

import org.jspecify.annotations.NullMarked;
