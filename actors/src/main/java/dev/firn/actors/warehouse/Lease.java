package dev.firn.actors.warehouse;

import org.jspecify.annotations.Nullable;

/**
 * A slot in use.
 *
 * @param table the dynamic table that holds it; none for a query
 */
record Lease(
        long grantedAt,
        long lapsesAt,
        boolean lengthy,
        @Nullable String table,
        int cluster) {}
