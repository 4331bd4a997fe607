/** From syntax trees to typed plans: names are looked up here, and views and SQL functions expanded. Internal. */
@NullMarked
package dev.firn.planner.bind;

import org.jspecify.annotations.NullMarked;
