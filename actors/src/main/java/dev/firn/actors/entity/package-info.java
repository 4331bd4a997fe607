/** What all of Firn's persistent actors share: turns, the journal, fencing, alarms and workers. Internal. */
@NullMarked
package dev.firn.actors.entity;

import org.jspecify.annotations.NullMarked;
