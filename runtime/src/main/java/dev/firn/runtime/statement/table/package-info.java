/** Base tables: CREATE TABLE and ALTER TABLE. Internal. */
@NullMarked
package dev.firn.runtime.statement.table;

import org.jspecify.annotations.NullMarked;
