/** The HTTP server: its settings, logins and routes. Internal. */
@NullMarked
package dev.firn.runtime.server;

import org.jspecify.annotations.NullMarked;
