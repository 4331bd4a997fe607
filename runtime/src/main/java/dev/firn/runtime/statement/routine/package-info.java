/** Functions and procedures that are written in SQL. */
@NullMarked
package dev.firn.runtime.statement.routine;

import org.jspecify.annotations.NullMarked;
