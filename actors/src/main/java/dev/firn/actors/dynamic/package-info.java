/** The actor of a dynamic table: its ticks, its refreshes and its history. Internal. */
@NullMarked
package dev.firn.actors.dynamic;

import org.jspecify.annotations.NullMarked;
