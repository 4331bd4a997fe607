/** Text files as bytes: decoding them, and splitting and writing delimited records. Internal. */
@NullMarked
package dev.firn.persistence.load.text;

import org.jspecify.annotations.NullMarked;
