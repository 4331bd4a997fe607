/** Tasks and alerts: their statements, their runs and their history. Internal. */
@NullMarked
package dev.firn.runtime.task;

import org.jspecify.annotations.NullMarked;
