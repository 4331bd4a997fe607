/**
 * Blocking calls to the actors, for statement handlers. Each resends its request until it is answered, and throws a
 * refusal as a {@code SqlException}. After UNAVAILABLE alone the outcome is unknown, so written files must be left
 * in place. A {@code cancelled} stage ends the wait with CANCELLED when it completes. Internal.
 */
@NullMarked
package dev.firn.actors.client;

import org.jspecify.annotations.NullMarked;
