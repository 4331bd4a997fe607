/** What statements and worker threads both derive from stored definitions: queries, columns, order. Internal. */
@NullMarked
package dev.firn.runtime.worker;

import org.jspecify.annotations.NullMarked;
