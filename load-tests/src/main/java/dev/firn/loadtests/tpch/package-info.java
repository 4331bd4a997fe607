/** Benchmarks on TPC-H's tables and queries. They are not TPC-H results. */
@NullMarked
package dev.firn.loadtests.tpch;

import org.jspecify.annotations.NullMarked;
