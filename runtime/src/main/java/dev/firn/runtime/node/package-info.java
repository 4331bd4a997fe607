/** One running node: its data folder, its executor and its share of the actors. Internal. */
@NullMarked
package dev.firn.runtime.node;

import org.jspecify.annotations.NullMarked;
