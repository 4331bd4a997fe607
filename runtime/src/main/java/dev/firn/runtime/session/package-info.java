/** What a connection remembers between statements, and what a handler works with during one. Internal. */
@NullMarked
package dev.firn.runtime.session;

import org.jspecify.annotations.NullMarked;
