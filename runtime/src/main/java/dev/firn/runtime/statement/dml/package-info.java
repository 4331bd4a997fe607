/** Statements that change rows. */
@NullMarked
package dev.firn.runtime.statement.dml;

import org.jspecify.annotations.NullMarked;
