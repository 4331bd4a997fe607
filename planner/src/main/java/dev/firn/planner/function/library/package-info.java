/** The function table, one file for each family. Internal. */
@NullMarked
package dev.firn.planner.function.library;

import org.jspecify.annotations.NullMarked;
