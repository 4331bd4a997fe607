/** Stages: folders of users' files, listed and written by prefix as an object store is. Internal. */
@NullMarked
package dev.firn.persistence.load.stage;

import org.jspecify.annotations.NullMarked;
