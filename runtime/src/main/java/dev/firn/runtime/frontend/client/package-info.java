/** What the command line runs statements through: a Firn in this process, or a server. Internal. */
@NullMarked
package dev.firn.runtime.frontend.client;

import org.jspecify.annotations.NullMarked;
