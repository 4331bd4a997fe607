/** What a server keeps for its clients: sessions, their statements, and results that await collection. Internal. */
@NullMarked
package dev.firn.runtime.frontend.server.session;

import org.jspecify.annotations.NullMarked;
