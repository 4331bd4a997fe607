package dev.firn.planner.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The look-ups made in a {@linkplain Catalog#recording catalog} and their results, including those that found nothing.
 * A query need not be bound again while the catalog gives the same results. One thread records, and after that any may
 * read.
 */
public final class Lookups {
    private record Lookup(Function<Catalog, ?> question, Object answer) {}

    private final Map<List<?>, Lookup> byKey = new HashMap<>();

    /** Questions with equal keys must be the same question. */
    <T> T record(List<?> key, Function<Catalog, T> question, T answer) {
        byKey.putIfAbsent(key, new Lookup(question, answer));
        return answer;
    }

    /** Whether the catalog gives the same answers. */
    public boolean holdIn(Catalog catalog) {
        return byKey.values().stream()
                .allMatch(lookup -> lookup.answer().equals(lookup.question().apply(catalog)));
    }

    /** Whether a name or an id led to the object. */
    public boolean found(CatalogObject object) {
        return byKey.values().stream().anyMatch(lookup -> lookup.answer().equals(Optional.of(object)));
    }
}
