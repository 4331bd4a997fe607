/** What names stand for: objects in the catalog, columns in a query, and what a session supplies. Internal. */
@NullMarked
package dev.firn.planner.bind.name;

import org.jspecify.annotations.NullMarked;
