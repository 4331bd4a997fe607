/** DuckDB as a stateless executor of plans. Internal. */
@NullMarked
package dev.firn.persistence.executor;

import org.jspecify.annotations.NullMarked;
