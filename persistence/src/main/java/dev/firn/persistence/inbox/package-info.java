/** Where change batches wait for a consumer's next refresh. Only a cache: any batch may be missing. Internal. */
@NullMarked
package dev.firn.persistence.inbox;

import org.jspecify.annotations.NullMarked;
