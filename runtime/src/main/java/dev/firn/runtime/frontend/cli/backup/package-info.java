/** {@code firn backup} and {@code firn restore}. Internal. */
@NullMarked
package dev.firn.runtime.frontend.cli.backup;

import org.jspecify.annotations.NullMarked;
