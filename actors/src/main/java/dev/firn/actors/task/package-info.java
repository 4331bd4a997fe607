/** The actor that decides when a task, a graph of tasks or an alert runs. Internal. */
@NullMarked
package dev.firn.actors.task;

import org.jspecify.annotations.NullMarked;
