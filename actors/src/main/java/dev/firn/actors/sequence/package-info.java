/** The actor of a sequence. Internal. */
@NullMarked
package dev.firn.actors.sequence;

import org.jspecify.annotations.NullMarked;
