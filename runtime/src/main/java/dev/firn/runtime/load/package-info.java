/** Stages, file formats, the statements that move files, and {@code firn load}. Internal. */
@NullMarked
package dev.firn.runtime.load;

import org.jspecify.annotations.NullMarked;
