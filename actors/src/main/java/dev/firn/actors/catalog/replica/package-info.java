/** A node's copy of the catalog, and the dynamic tables' queries as bound against it. Internal. */
@NullMarked
package dev.firn.actors.catalog.replica;

import org.jspecify.annotations.NullMarked;
