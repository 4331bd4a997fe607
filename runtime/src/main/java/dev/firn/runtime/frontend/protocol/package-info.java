/** The forms that Snowflake's client protocol gives to types, cells and bound values. Internal. */
@NullMarked
package dev.firn.runtime.frontend.protocol;

import org.jspecify.annotations.NullMarked;
