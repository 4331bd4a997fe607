/** {@code ./firn bench}: measurements, each a ratio to a peer in the same run. */
@NullMarked
package dev.firn.loadtests.bench;

import org.jspecify.annotations.NullMarked;
