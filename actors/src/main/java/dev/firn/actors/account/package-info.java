/** A node's copy of the catalog, and the dynamic tables' queries as bound against it. Internal. */
@NullMarked
package dev.firn.actors.account;

import org.jspecify.annotations.NullMarked;
