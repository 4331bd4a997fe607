package dev.firn.persistence.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** A store that leaves to another all that it does not override. */
public interface ForwardingStore extends Store {
    Store store();

    @Override
    default void keep(Path written) throws IOException {
        store().keep(written);
    }

    @Override
    default Runnable borrow(List<Path> files) throws IOException {
        return store().borrow(files);
    }

    @Override
    default boolean fetchAgain(Path file) throws IOException {
        return store().fetchAgain(file);
    }

    @Override
    default InputStream openOriginal(Path file) throws IOException {
        return store().openOriginal(file);
    }

    @Override
    default Instant modified(Path file) throws IOException {
        return store().modified(file);
    }

    @Override
    default List<String> list(Path folder) throws IOException {
        return store().list(folder);
    }

    @Override
    default List<Path> walk(Path folder) throws IOException {
        return store().walk(folder);
    }

    @Override
    default void share(Path file, Path name) throws IOException {
        store().share(file, name);
    }

    @Override
    default void delete(Path file) throws IOException {
        store().delete(file);
    }

    @Override
    default void drop(Path folder) throws IOException {
        store().drop(folder);
    }
}
