/** Warehouses, and what they cost. Internal. */
@NullMarked
package dev.firn.runtime.statement.warehouse;

import org.jspecify.annotations.NullMarked;
