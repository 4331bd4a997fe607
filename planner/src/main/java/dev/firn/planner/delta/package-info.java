/** A dynamic table's query as something to maintain: its rules, its use of the clock, and what stands in the way. Internal. */
@NullMarked
package dev.firn.planner.delta;

import org.jspecify.annotations.NullMarked;
