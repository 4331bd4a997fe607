/** Stages, file formats, and the statements that move files. Internal. */
@NullMarked
package dev.firn.runtime.statement.load;

import org.jspecify.annotations.NullMarked;
