/** CREATE, ALTER, DROP, SHOW, DESCRIBE and GET_DDL: what all kinds of object share. Internal. */
@NullMarked
package dev.firn.runtime.statement.ddl;

import org.jspecify.annotations.NullMarked;
