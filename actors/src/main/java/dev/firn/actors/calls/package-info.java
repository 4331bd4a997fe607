/** The client's calls, as messages to the actors. Internal. */
@NullMarked
package dev.firn.actors.calls;

import org.jspecify.annotations.NullMarked;
