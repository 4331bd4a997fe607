/** Statements as they were written: immutable trees with positions, in which no name has been looked up. Internal. */
@NullMarked
package dev.firn.planner.syntax;

import org.jspecify.annotations.NullMarked;
