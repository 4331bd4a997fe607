/** The actor of a warehouse. Internal. */
@NullMarked
package dev.firn.actors.warehouse;

import org.jspecify.annotations.NullMarked;
