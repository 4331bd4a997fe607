/** The actor that orders the catalog's changes. Internal. */
@NullMarked
package dev.firn.actors.catalog;

import org.jspecify.annotations.NullMarked;
