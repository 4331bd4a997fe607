/** The work that actors hand to worker threads. Internal. */
@NullMarked
package dev.firn.runtime.worker;

import org.jspecify.annotations.NullMarked;
