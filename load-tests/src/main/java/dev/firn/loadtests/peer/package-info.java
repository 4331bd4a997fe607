/** The engines that benchmarks put beside Firn. */
@NullMarked
package dev.firn.loadtests.peer;

import org.jspecify.annotations.NullMarked;
