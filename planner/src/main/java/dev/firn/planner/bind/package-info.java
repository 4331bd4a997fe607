/** From statements to typed plans: the entry point, and what a write or a definition adds to its query. Internal. */
@NullMarked
package dev.firn.planner.bind;

import org.jspecify.annotations.NullMarked;
