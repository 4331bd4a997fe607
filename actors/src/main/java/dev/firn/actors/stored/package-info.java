/** What base tables and dynamic tables have in common: versions, their readers, and the upkeep of files. Internal. */
@NullMarked
package dev.firn.actors.stored;

import org.jspecify.annotations.NullMarked;
