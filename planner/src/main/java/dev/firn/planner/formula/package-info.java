/** Expressions in a form that can be stored. Internal. */
@NullMarked
package dev.firn.planner.formula;

import org.jspecify.annotations.NullMarked;
