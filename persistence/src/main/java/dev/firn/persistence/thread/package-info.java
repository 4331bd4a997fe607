/** Background threads. Internal. */
@NullMarked
package dev.firn.persistence.thread;

import org.jspecify.annotations.NullMarked;
