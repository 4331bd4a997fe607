/**
 * The rules of values: literals, types, casts and operators, and the shape of an entry in the function table. Every
 * method takes bound expressions and gives one. Failures are {@code SqlException}s without a position, which the binder
 * adds. Internal.
 */
@NullMarked
package dev.firn.planner.function;

import org.jspecify.annotations.NullMarked;
