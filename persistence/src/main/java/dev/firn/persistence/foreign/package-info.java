/** The values of Parquet files and Arrow batches, from the types that DuckDB reads them as to Firn's own. Internal. */
@NullMarked
package dev.firn.persistence.foreign;

import org.jspecify.annotations.NullMarked;
