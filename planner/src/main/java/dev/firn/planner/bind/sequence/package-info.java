/** NEXTVAL in a bound plan, and how it gets its values before the plan runs. Internal. */
@NullMarked
package dev.firn.planner.bind.sequence;

import org.jspecify.annotations.NullMarked;
