/** The way from the public API to what lies behind it, for Firn's own doors and tests. Internal. */
@NullMarked
package dev.firn.runtime.internal;

import org.jspecify.annotations.NullMarked;
