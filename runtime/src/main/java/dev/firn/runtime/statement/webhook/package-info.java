/** Notification integrations, and the one way in which SQL reaches another server. Internal. */
@NullMarked
package dev.firn.runtime.statement.webhook;

import org.jspecify.annotations.NullMarked;
