/**
 * Files as people save them: works out the encoding, layout and spelling, and writes the rows again as plain CSV. Where
 * two readings are possible it stops and names the flag of {@code firn load} that settles it. Internal.
 */
@NullMarked
package dev.firn.runtime.frontend.cli.load.sniff;

import org.jspecify.annotations.NullMarked;
