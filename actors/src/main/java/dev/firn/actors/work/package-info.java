/** What the actors have done for them on worker threads. The runtime supplies it, and every method may block. Internal. */
@NullMarked
package dev.firn.actors.work;

import org.jspecify.annotations.NullMarked;
