/** Bound queries: a small sealed set of operators over typed expressions. Internal. */
@NullMarked
package dev.firn.planner.plan;

import org.jspecify.annotations.NullMarked;
