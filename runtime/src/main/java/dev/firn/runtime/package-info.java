/**
 * Firn inside a Java program. {@link dev.firn.runtime.Firn#open} is the way in. The packages below this one are
 * internal, except {@code testkit}.
 */
@NullMarked
package dev.firn.runtime;

import org.jspecify.annotations.NullMarked;
