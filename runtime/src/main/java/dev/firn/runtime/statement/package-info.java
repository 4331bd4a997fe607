/** Runs statements. The packages below hold the handlers, by kind of object. Internal. */
@NullMarked
package dev.firn.runtime.statement;

import org.jspecify.annotations.NullMarked;
