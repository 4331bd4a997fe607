/** The clocks that actors read, so that tests can drive them. Internal. */
@NullMarked
package dev.firn.actors.time;

import org.jspecify.annotations.NullMarked;
