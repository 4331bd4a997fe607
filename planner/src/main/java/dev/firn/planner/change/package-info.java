/**
 * What incremental rules are built from: changes, restrictions, hidden tables and the refresh in progress. Internal.
 */
@NullMarked
package dev.firn.planner.change;

import org.jspecify.annotations.NullMarked;
