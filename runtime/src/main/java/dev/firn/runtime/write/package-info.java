/** The one way in which rows reach a table. Internal. */
@NullMarked
package dev.firn.runtime.write;

import org.jspecify.annotations.NullMarked;
