/** Streams: their definitions, and what SHOW says of them. Internal. */
@NullMarked
package dev.firn.runtime.stream;

import org.jspecify.annotations.NullMarked;
