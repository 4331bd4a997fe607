/** Reads what earlier releases stored, and brings it to today's formats. Internal. */
@NullMarked
package dev.firn.persistence.migration;

import org.jspecify.annotations.NullMarked;
