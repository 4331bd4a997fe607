/** Key indexes: a node's own copies of stored rows, in RocksDB and in the order of a key. Internal. */
@NullMarked
package dev.firn.persistence.index;

import org.jspecify.annotations.NullMarked;
