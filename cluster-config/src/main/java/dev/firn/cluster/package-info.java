/** Forming a node and joining a cluster. Internal. */
@NullMarked
package dev.firn.cluster;

import org.jspecify.annotations.NullMarked;
