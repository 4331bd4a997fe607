/** {@code firn cluster}: several nodes on one machine. Internal. */
@NullMarked
package dev.firn.runtime.cluster;

import org.jspecify.annotations.NullMarked;
