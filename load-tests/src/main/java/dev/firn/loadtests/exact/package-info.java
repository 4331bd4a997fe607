/** Random graphs of dynamic tables under random changes, compared with SQLite after every refresh. */
@NullMarked
package dev.firn.loadtests.exact;

import org.jspecify.annotations.NullMarked;
