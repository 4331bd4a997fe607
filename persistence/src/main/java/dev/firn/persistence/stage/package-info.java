/** Stages: folders of users' files, listed and written by prefix as an object store is. Internal. */
@NullMarked
package dev.firn.persistence.stage;

import org.jspecify.annotations.NullMarked;
