/**
 * Firn inside a Java program. {@link dev.firn.runtime.Firn#open} is the way in. The packages below this one are
 * internal, except {@code testkit}, as is any method here whose description starts with "Internal".
 */
@NullMarked
package dev.firn.runtime;

import org.jspecify.annotations.NullMarked;
