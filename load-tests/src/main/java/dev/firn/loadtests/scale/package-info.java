/** Load runs: many tables, large graphs, concurrent clients, and a long soak. */
@NullMarked
package dev.firn.loadtests.scale;

import org.jspecify.annotations.NullMarked;
