/** Flink as a peer of the ingest benchmark. */
@NullMarked
package dev.firn.flink;

import org.jspecify.annotations.NullMarked;
