/** The command line. Internal. */
@NullMarked
package dev.firn.runtime.cli;

import org.jspecify.annotations.NullMarked;
