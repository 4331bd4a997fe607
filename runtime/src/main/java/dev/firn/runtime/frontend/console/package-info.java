/** The web console: its pages, and the data that they show, which is read through SQL as the user. Internal. */
@NullMarked
package dev.firn.runtime.frontend.console;

import org.jspecify.annotations.NullMarked;
