/** The means to harm a node: a database of its own, proxies, and an agent inside it. */
@NullMarked
package dev.firn.loadtests.fault;

import org.jspecify.annotations.NullMarked;
