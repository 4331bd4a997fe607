package dev.firn.actors.client;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import java.util.function.UnaryOperator;

/** The account's catalog. A new data folder's is empty, at version 0. */
public interface Catalogs {
    /** The catalog with all DDL acknowledged so far, on any node. */
    Catalog current();

    /** The catalog as this node last heard of it, without asking: no older than any that {@link #current} has given. */
    Catalog known();

    /**
     * Changes the catalog atomically. The function checks its preconditions by throwing, and runs again if another
     * node's change came first. Objects whose parent is gone go too, and all that went lose their actors, and their files unless the catalog keeps them as dropped. A
     * change that makes a dynamic table read itself is refused with CYCLE. Dynamic tables and warehouses follow their
     * definitions here, so this is also how to alter them.
     *
     * @return the catalog after the change
     */
    Catalog update(UnaryOperator<Catalog> change);

    /**
     * Brings an object to life unseen, to be filled or first loaded, or to serve as a temporary table. An update that
     * adds an object with its id publishes it. Only published objects and drafts have actors.
     */
    Draft draft(CatalogObject object);

    /** An object that no name leads to yet. It is dropped if its node stops first. */
    interface Draft extends AutoCloseable {
        /** Drops the object, unless it has been published. */
        @Override
        void close();
    }
}
