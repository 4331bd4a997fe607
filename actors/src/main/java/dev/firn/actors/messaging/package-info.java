/** Getting messages to actors, wherever they live, over a network that may lose them. Internal. */
@NullMarked
package dev.firn.actors.messaging;

import org.jspecify.annotations.NullMarked;
