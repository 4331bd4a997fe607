/** Finding damage before a statement does: the check of all stored bytes, and the scrub that runs it in the background. */
@NullMarked
package dev.firn.actors.check;

import org.jspecify.annotations.NullMarked;
