/** The clock, and the arithmetic of ticks. Internal. */
@NullMarked
package dev.firn.planner.time;

import org.jspecify.annotations.NullMarked;
