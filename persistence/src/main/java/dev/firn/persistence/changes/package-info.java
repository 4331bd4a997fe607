/** The rows that a stream or a CHANGES clause gives. Internal. */
@NullMarked
package dev.firn.persistence.changes;

import org.jspecify.annotations.NullMarked;
