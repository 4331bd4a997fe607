/** The actor of a dynamic table: its ticks, its rounds of refresh and its history. Internal. */
@NullMarked
package dev.firn.actors.dynamic;

import org.jspecify.annotations.NullMarked;
