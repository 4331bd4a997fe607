/** {@code ./firn demo}. Internal. */
@NullMarked
package dev.firn.runtime.frontend.cli.demo;

import org.jspecify.annotations.NullMarked;
