/** What the actors of one node measure, readable from any thread without a message. Internal. */
@NullMarked
package dev.firn.actors.metrics;

import org.jspecify.annotations.NullMarked;
