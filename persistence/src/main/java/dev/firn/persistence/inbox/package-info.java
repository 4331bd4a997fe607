/** Where change batches wait for a consumer's next refresh. Never the truth: any of them may be missing. Internal. */
@NullMarked
package dev.firn.persistence.inbox;

import org.jspecify.annotations.NullMarked;
