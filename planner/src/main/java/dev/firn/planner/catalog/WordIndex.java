package dev.firn.planner.catalog;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.pcollections.HashTreePMap;
import org.pcollections.HashTreePSet;
import org.pcollections.PMap;
import org.pcollections.PSet;

/**
 * An index from each word of stored SQL to the objects that contain it. It finds who may use a name without binding
 * every query.
 */
record WordIndex(PMap<String, PSet<String>> byWord) {
    static final WordIndex NONE = new WordIndex(HashTreePMap.empty());

    private static final Pattern WORD = Pattern.compile("\\w+");

    WordIndex with(CatalogObject reader) {
        PMap<String, PSet<String>> index = byWord;
        for (String word : words(StoredTexts.searchable(reader))) {
            index = index.plus(word, ids(word).plus(reader.id()));
        }
        return new WordIndex(index);
    }

    WordIndex without(CatalogObject reader) {
        PMap<String, PSet<String>> index = byWord;
        for (String word : words(StoredTexts.searchable(reader))) {
            PSet<String> rest = ids(word).minus(reader.id());
            index = rest.isEmpty() ? index.minus(word) : index.plus(word, rest);
        }
        return new WordIndex(index);
    }

    /** The objects whose text has the name between word boundaries, in any case. */
    List<CatalogObject> of(String name, Map<String, CatalogObject> objects) {
        String spelled = name.replace("\"", "\"\"").toUpperCase(Locale.ROOT);
        Pattern whole = Pattern.compile("(?<!\\w)" + Pattern.quote(spelled) + "(?!\\w)");
        Set<String> candidates = words(spelled).stream()
                .<Set<String>>map(this::ids)
                .min(Comparator.comparingInt(Set::size))
                .orElse(objects.keySet());
        return candidates.stream()
                .map(id -> Objects.requireNonNull(objects.get(id)))
                .filter(reader -> whole.matcher(StoredTexts.searchable(reader).toUpperCase(Locale.ROOT))
                        .find())
                .toList();
    }

    private PSet<String> ids(String word) {
        return byWord.getOrDefault(word, HashTreePSet.empty());
    }

    private static List<String> words(String text) {
        return WORD.matcher(text.toUpperCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
    }
}
