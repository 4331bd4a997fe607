/** Streams: their definitions, and what SHOW says of them. Internal. */
@NullMarked
package dev.firn.runtime.statement.stream;

import org.jspecify.annotations.NullMarked;
