/** A few rows on the heap, as one Arrow record batch: the form in which a small change is stored, pushed and read. */
@NullMarked
package dev.firn.persistence.batch;

import org.jspecify.annotations.NullMarked;
