/** Benchmarks of one common pattern of use each. */
@NullMarked
package dev.firn.loadtests.pattern;

import org.jspecify.annotations.NullMarked;
