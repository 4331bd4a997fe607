/** The statements that define, refresh and monitor dynamic tables. Internal. */
@NullMarked
package dev.firn.runtime.statement.dynamic;

import org.jspecify.annotations.NullMarked;
