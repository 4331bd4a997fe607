/** The files of a table's folder, and the descriptions that list them. Internal. */
@NullMarked
package dev.firn.persistence.manifest;

import org.jspecify.annotations.NullMarked;
