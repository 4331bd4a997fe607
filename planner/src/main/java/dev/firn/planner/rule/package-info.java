/** One rule of incremental maintenance for each operator. Internal. */
@NullMarked
package dev.firn.planner.rule;

import org.jspecify.annotations.NullMarked;
