/** Edits that wait for one commit, with their leases and the streams that they consume. Internal. */
@NullMarked
package dev.firn.runtime.transaction;

import org.jspecify.annotations.NullMarked;
