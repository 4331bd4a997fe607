/** How fast files load. Internal. */
@NullMarked
package dev.firn.loadtests.load;

import org.jspecify.annotations.NullMarked;
