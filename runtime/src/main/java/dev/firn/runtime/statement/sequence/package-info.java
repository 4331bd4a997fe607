/** Sequences. */
@NullMarked
package dev.firn.runtime.statement.sequence;

import org.jspecify.annotations.NullMarked;
