/** File formats and the options of COPY, with Snowflake's names and defaults. Internal. */
@NullMarked
package dev.firn.persistence.load.format;

import org.jspecify.annotations.NullMarked;
