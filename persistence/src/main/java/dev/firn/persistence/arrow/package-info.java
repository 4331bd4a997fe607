/** Rows as Arrow record batches, on their way out of the executor or into it. Internal. */
@NullMarked
package dev.firn.persistence.arrow;

import org.jspecify.annotations.NullMarked;
