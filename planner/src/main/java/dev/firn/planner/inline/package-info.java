/** The inline executor: runs small plans in the JVM, a column at a time. */
@NullMarked
package dev.firn.planner.inline;

import org.jspecify.annotations.NullMarked;
