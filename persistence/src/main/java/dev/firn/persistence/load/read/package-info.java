/**
 * Staged files as plans. Java decides what each file means; DuckDB's own reader is given the file where it is sure to
 * agree, and otherwise a plain copy of its records. Internal.
 */
@NullMarked
package dev.firn.persistence.load.read;

import org.jspecify.annotations.NullMarked;
