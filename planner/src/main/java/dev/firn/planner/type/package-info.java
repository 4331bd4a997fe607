/** SQL types, and how the executor holds their values. Internal. */
@NullMarked
package dev.firn.planner.type;

import org.jspecify.annotations.NullMarked;
