/** Aggregates beyond the basic ones that a refresh can take a row back from, and the functions that follow from them. */
@NullMarked
package dev.firn.planner.function.aggregate;

import org.jspecify.annotations.NullMarked;
