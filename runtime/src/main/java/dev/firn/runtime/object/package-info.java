/** Databases, schemas, warehouses, views, sequences and SQL functions: what is particular to each. Internal. */
@NullMarked
package dev.firn.runtime.object;

import org.jspecify.annotations.NullMarked;
