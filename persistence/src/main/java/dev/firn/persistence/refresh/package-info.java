/** Running one refresh of a dynamic table, from its inputs' versions to files that await the commit. Internal. */
@NullMarked
package dev.firn.persistence.refresh;

import org.jspecify.annotations.NullMarked;
