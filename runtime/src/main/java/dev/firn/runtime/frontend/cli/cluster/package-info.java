/** {@code firn cluster}: several nodes on one machine. Internal. */
@NullMarked
package dev.firn.runtime.frontend.cli.cluster;

import org.jspecify.annotations.NullMarked;
