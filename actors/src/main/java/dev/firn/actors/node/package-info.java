/** Starts and stops a node's actors. Internal. */
@NullMarked
package dev.firn.actors.node;

import org.jspecify.annotations.NullMarked;
