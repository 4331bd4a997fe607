/** {@code firn load}: a file as people save it, into a table, through any client. Internal. */
@NullMarked
package dev.firn.runtime.frontend.cli.load;

import org.jspecify.annotations.NullMarked;
