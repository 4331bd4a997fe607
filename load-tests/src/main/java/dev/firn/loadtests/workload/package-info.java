/** Pipelines for load and chaos runs. */
@NullMarked
package dev.firn.loadtests.workload;

import org.jspecify.annotations.NullMarked;
