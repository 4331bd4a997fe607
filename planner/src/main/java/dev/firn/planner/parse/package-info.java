/** From text to syntax trees. Internal. */
@NullMarked
package dev.firn.planner.parse;

import org.jspecify.annotations.NullMarked;
