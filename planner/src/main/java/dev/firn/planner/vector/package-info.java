/** Columns on the heap, and the forms in which functions compute over them. */
@NullMarked
package dev.firn.planner.vector;

import org.jspecify.annotations.NullMarked;
