/** The command line. Internal. */
@NullMarked
package dev.firn.runtime.frontend.cli;

import org.jspecify.annotations.NullMarked;
