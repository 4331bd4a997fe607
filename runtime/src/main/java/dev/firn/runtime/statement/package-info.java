/** The handlers of queries, DML and session statements, and the list of all handlers. Internal. */
@NullMarked
package dev.firn.runtime.statement;

import org.jspecify.annotations.NullMarked;
