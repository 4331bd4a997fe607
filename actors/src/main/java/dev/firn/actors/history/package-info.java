/** The logs behind the monitoring functions: their actor, and a node's way to write and read them. Internal. */
@NullMarked
package dev.firn.actors.history;

import org.jspecify.annotations.NullMarked;
