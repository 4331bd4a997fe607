/** Databases, schemas, views, sequences, functions and procedures: what is particular to each. Internal. */
@NullMarked
package dev.firn.runtime.object;

import org.jspecify.annotations.NullMarked;
