/** Reading, writing and tidying the versions of stored tables. Internal. */
@NullMarked
package dev.firn.persistence.table;

import org.jspecify.annotations.NullMarked;
