/** Copying a journal and its files at one instant, while nodes go on. Internal. */
@NullMarked
package dev.firn.persistence.backup;

import org.jspecify.annotations.NullMarked;
