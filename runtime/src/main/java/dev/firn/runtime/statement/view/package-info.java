/** Views. */
@NullMarked
package dev.firn.runtime.statement.view;

import org.jspecify.annotations.NullMarked;
