/** The one way in which a failure is described to a user. Internal. */
@NullMarked
package dev.firn.planner.error;

import org.jspecify.annotations.NullMarked;
