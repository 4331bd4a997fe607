/** Rewrites that bring a bound query into the shape that differentiation wants. Internal. */
@NullMarked
package dev.firn.planner.rewrite;

import org.jspecify.annotations.NullMarked;
