package dev.firn.persistence.index;

import com.google.common.io.MoreFiles;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.persistence.version.StoredCbor;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The description that an index's folder gets when its node stops in order. A start deletes it before anything is written,
 * so entries that a crash may have left incomplete are never trusted.
 */
record KeptIndex(
        int format,
        String table,
        int part,
        List<Term> key,
        boolean ordered,
        List<IndexedField> covered,
        List<String> names,
        long rows,
        long lastWrite,
        Coverage.Proof proof) {

    record Term(IndexedField field, String name, boolean descending, boolean nullsFirst) {}

    private static final int FORMAT = 1;
    private static final String FILE = "index.cbor";

    /** Nothing if its key is computed, which another release or another time zone database might do otherwise. */
    static Optional<KeptIndex> of(KeyIndex index, IndexEntries entries) {
        IndexShape shape = index.shape;
        List<Term> key = Lists.map(
                shape.key(), term -> new Term(term.fields().get(0), term.name(), term.descending(), term.nullsFirst()));
        return index.coverage
                .proof()
                .filter(any -> shape.key().stream().allMatch(term -> term.value() instanceof Column))
                .map(proof -> new KeptIndex(
                        FORMAT,
                        shape.table(),
                        shape.part(),
                        key,
                        shape.ordered(),
                        shape.covered(),
                        shape.names(),
                        index.rows.get(),
                        entries.lastWrite(),
                        proof));
    }

    void write(Path folder) throws IOException {
        byte[] bytes = StoredCbor.encode(this);
        Files.write(folder.resolve(FileChecksum.named(FILE, bytes)), bytes);
    }

    /** Reads and deletes the folder's description. Nothing if it has none that is sound. */
    static Optional<KeptIndex> take(Path folder) throws IOException {
        for (Path file : MoreFiles.listFiles(folder)) {
            String name = String.valueOf(file.getFileName());
            if (FileChecksum.in(name).isPresent()) {
                byte[] bytes = Files.readAllBytes(file);
                Files.delete(file);
                return Optional.of(bytes)
                        .filter(all -> name.equals(FileChecksum.named(FILE, all)))
                        .map(all -> StoredCbor.decode(all, KeptIndex.class))
                        .filter(kept -> kept.format == FORMAT);
            }
        }
        return Optional.empty();
    }

    KeyIndex restored(Duration grace) {
        List<KeyTerm> terms =
                Lists.map(key, term -> KeyTerm.of(term.field, term.name).ordered(term.descending, term.nullsFirst));
        KeyIndex index = new KeyIndex(new IndexShape(table, part, terms, ordered, covered, names), grace);
        index.coverage.restore(proof);
        index.rows.set(rows);
        index.unchecked = proof.witness();
        index.state = IndexStatus.State.READY;
        return index;
    }
}
