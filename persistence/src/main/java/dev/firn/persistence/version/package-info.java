/** The small values that name a table's contents. They travel in messages and events, and do no I/O. Internal. */
@NullMarked
package dev.firn.persistence.version;

import org.jspecify.annotations.NullMarked;
