/** Answering parts of a query from materialized views. Internal. */
@NullMarked
package dev.firn.planner.matching;

import org.jspecify.annotations.NullMarked;
