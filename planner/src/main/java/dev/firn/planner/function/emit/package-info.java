/** The three ways in which a function becomes executor SQL: a template, a binding, or a call back into Java. Internal. */
@NullMarked
package dev.firn.planner.function.emit;

import org.jspecify.annotations.NullMarked;
