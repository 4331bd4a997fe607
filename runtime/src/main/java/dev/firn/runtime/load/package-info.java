/** Stages, file formats, and the statements that move files. Internal. */
@NullMarked
package dev.firn.runtime.load;

import org.jspecify.annotations.NullMarked;
