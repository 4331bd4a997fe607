/** Runs a cluster of processes under faults, and checks its promises. */
@NullMarked
package dev.firn.loadtests.chaos;

import org.jspecify.annotations.NullMarked;
