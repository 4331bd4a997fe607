/** The statements that define, refresh and monitor dynamic tables. Internal. */
@NullMarked
package dev.firn.runtime.dynamic;

import org.jspecify.annotations.NullMarked;
