/** A node's measurements, for Prometheus. Internal. */
@NullMarked
package dev.firn.runtime.frontend.metrics;

import org.jspecify.annotations.NullMarked;
