/** Tasks and alerts: their statements, their runs and their history. Internal. */
@NullMarked
package dev.firn.runtime.statement.task;

import org.jspecify.annotations.NullMarked;
