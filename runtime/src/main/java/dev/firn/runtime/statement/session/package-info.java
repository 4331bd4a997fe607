/** Statements and functions that read or change the session. */
@NullMarked
package dev.firn.runtime.statement.session;

import org.jspecify.annotations.NullMarked;
