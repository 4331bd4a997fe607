/** The HTTP server: its settings, logins and routes. Internal. */
@NullMarked
package dev.firn.runtime.frontend.server;

import org.jspecify.annotations.NullMarked;
