/** COPY in both directions: converting records, judging bad ones, and unloading. Internal. */
@NullMarked
package dev.firn.persistence.load.copy;

import org.jspecify.annotations.NullMarked;
