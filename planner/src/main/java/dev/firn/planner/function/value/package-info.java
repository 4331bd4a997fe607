/** Values as plain Java objects: parsing, formatting and converting them. Internal. */
@NullMarked
package dev.firn.planner.function.value;

import org.jspecify.annotations.NullMarked;
