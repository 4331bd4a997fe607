/** A Firn in this process and its connections, as the public API, the command line and the server use them. Internal. */
@NullMarked
package dev.firn.runtime.embedded;

import org.jspecify.annotations.NullMarked;
