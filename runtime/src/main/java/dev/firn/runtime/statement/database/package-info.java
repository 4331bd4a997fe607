/** Databases and schemas. */
@NullMarked
package dev.firn.runtime.statement.database;

import org.jspecify.annotations.NullMarked;
