/** Binds and runs queries for a session: snapshots, slots, streams and materialized views. Internal. */
@NullMarked
package dev.firn.runtime.query;

import org.jspecify.annotations.NullMarked;
