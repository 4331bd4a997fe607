/** Immutable files that every node reaches: in a folder, or in a bucket behind a cache. Internal. */
@NullMarked
package dev.firn.persistence.store;

import org.jspecify.annotations.NullMarked;
