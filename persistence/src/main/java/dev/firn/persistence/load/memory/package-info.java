/** A table's memory of the files that COPY has loaded. Internal. */
@NullMarked
package dev.firn.persistence.load.memory;

import org.jspecify.annotations.NullMarked;
