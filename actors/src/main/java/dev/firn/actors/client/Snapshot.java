package dev.firn.actors.client;

import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.CatalogObject;
import java.util.Map;

/** Versions of some tables, whose files stay in place until this is closed. */
public interface Snapshot extends AutoCloseable {
    /** The instant at which the base tables were read. */
    long timestamp();

    /** The versions by table id. */
    Map<String, Version> versions();

    /** Whether this is a dynamic table whose version here was built for an earlier definition. */
    boolean predates(CatalogObject table);

    @Override
    void close();
}
