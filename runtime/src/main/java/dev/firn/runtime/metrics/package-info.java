/** A node's measurements, for Prometheus. Internal. */
@NullMarked
package dev.firn.runtime.metrics;

import org.jspecify.annotations.NullMarked;
