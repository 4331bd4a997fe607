/** Unit tests for pipelines, in virtual time. See {@link dev.firn.runtime.testkit.FirnTestKit}. */
@NullMarked
package dev.firn.runtime.testkit;

import org.jspecify.annotations.NullMarked;
