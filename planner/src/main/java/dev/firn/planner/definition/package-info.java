/** Binds the SQL stored in the definitions of tables and views, and updates them when the catalog changes. Internal. */
@NullMarked
package dev.firn.planner.definition;

import org.jspecify.annotations.NullMarked;
