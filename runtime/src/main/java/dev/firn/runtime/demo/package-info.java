/** {@code ./firn demo}. Internal. */
@NullMarked
package dev.firn.runtime.demo;

import org.jspecify.annotations.NullMarked;
