/** The actors that decide transactions over several tables. Internal. */
@NullMarked
package dev.firn.actors.transaction;

import org.jspecify.annotations.NullMarked;
