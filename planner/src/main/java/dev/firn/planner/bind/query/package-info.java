/** Binds queries and their expressions, expanding views and SQL functions. Internal. */
@NullMarked
package dev.firn.planner.bind.query;

import org.jspecify.annotations.NullMarked;
