/** The terms in which incremental rules are written: changes, restrictions, and the round that runs them. Internal. */
@NullMarked
package dev.firn.planner.change;

import org.jspecify.annotations.NullMarked;
