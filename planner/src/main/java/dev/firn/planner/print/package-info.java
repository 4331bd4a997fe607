/** Plans as DuckDB SQL. Names are generated and values escaped, so no user text passes through. Internal. */
@NullMarked
package dev.firn.planner.print;

import org.jspecify.annotations.NullMarked;
