/** SHOW, GET_DDL and INFORMATION_SCHEMA. Internal. */
@NullMarked
package dev.firn.runtime.statement.metadata;

import org.jspecify.annotations.NullMarked;
