/** Warehouses, and what they cost. Internal. */
@NullMarked
package dev.firn.runtime.warehouse;

import org.jspecify.annotations.NullMarked;
