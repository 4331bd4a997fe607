/** Fault injection: a private PostgreSQL server, TCP proxies, and a Java agent inside each node. */
@NullMarked
package dev.firn.loadtests.fault;

import org.jspecify.annotations.NullMarked;
