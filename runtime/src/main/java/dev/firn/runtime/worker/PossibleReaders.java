package dev.firn.runtime.worker;

import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the views and dynamic tables whose text has a name as a word, which saves binding every query of the account. */
final class PossibleReaders {
    /** A change of more objects than this pays for an index of the texts. */
    private static final int SCANS = 8;

    private static final Pattern WORD = Pattern.compile("\\w+");

    private final Catalog catalog;
    private final Map<String, Set<String>> byWord = new HashMap<>();
    private int searches;

    PossibleReaders(Catalog catalog) {
        this.catalog = catalog;
    }

    /** Their ids. */
    List<String> of(CatalogObject input) {
        String spelled = input.name().replace("\"", "\"\"");
        String upper = spelled.toUpperCase(Locale.ROOT);
        Pattern word = Pattern.compile("(?<!\\w)" + Pattern.quote(spelled) + "(?!\\w)", Pattern.CASE_INSENSITIVE);
        // The plain search is many times quicker, and nearly every text fails it.
        return candidates(upper)
                .filter(reader -> !reader.id().equals(input.id())
                        && text(reader)
                                .filter(sql -> sql.toUpperCase(Locale.ROOT).contains(upper)
                                        && word.matcher(sql).find())
                                .isPresent())
                .map(CatalogObject::id)
                .toList();
    }

    private Stream<CatalogObject> candidates(String name) {
        if (++searches == SCANS) {
            catalog.objects().forEach(this::index);
        }
        Matcher first = WORD.matcher(name);
        return searches < SCANS || !first.find()
                ? catalog.objects().stream()
                : byWord.getOrDefault(first.group(), Set.of()).stream().flatMap(id -> catalog.byId(id).stream());
    }

    private void index(CatalogObject reader) {
        text(reader)
                .ifPresent(sql -> WORD.matcher(sql.toUpperCase(Locale.ROOT))
                        .results()
                        .forEach(word -> byWord.computeIfAbsent(word.group(), key -> new LinkedHashSet<>())
                                .add(reader.id())));
    }

    private static Optional<String> text(CatalogObject object) {
        if (object.definition() instanceof Definition.View view) {
            return Optional.of(view.query().sql());
        }
        return object.definition() instanceof Definition.DynamicTable table
                ? Optional.of(table.query().sql())
                : Optional.empty();
    }
}
