/** What a connection remembers between statements, and the context of each of its operations. Internal. */
@NullMarked
package dev.firn.runtime.session;

import org.jspecify.annotations.NullMarked;
