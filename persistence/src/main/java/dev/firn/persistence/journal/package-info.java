/** The journal, which is the only truth, and the files that its events refer to. Internal. */
@NullMarked
package dev.firn.persistence.journal;

import org.jspecify.annotations.NullMarked;
