/** The account's objects, as values. Internal. */
@NullMarked
package dev.firn.planner.catalog;

import org.jspecify.annotations.NullMarked;
