/** The actor of a base table. Internal. */
@NullMarked
package dev.firn.actors.table;

import org.jspecify.annotations.NullMarked;
