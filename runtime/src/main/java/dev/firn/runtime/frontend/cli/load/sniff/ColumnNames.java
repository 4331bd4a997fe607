package dev.firn.runtime.frontend.cli.load.sniff;

import dev.firn.planner.type.Field;
import java.text.Normalizer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** From a file's headings to a table's columns. */
final class ColumnNames {
    private static final int MAX_LENGTH = 240;

    private ColumnNames() {}

    /** "Unit price" and "unit_price" both become UNIT_PRICE, which SQL reads without quotes. */
    static String of(String heading) {
        String name = Normalizer.normalize(heading, Normalizer.Form.NFC)
                .toUpperCase(Locale.ROOT)
                .replaceAll("^[^\\p{L}\\p{N}_]+|[^\\p{L}\\p{M}\\p{N}_]+$", "")
                .replaceAll("[^\\p{L}\\p{M}\\p{N}_]+", "_");
        return name.substring(0, Math.min(name.length(), MAX_LENGTH));
    }

    static boolean alike(String one, String other) {
        return key(one).equals(key(other)) && !key(one).isEmpty();
    }

    private static String key(String name) {
        return of(name).replace("_", "");
    }

    /** A name for each heading, no two the same. */
    static List<String> distinct(List<String> headings) {
        Set<String> names = new LinkedHashSet<>();
        for (String heading : headings) {
            String base = of(heading).isEmpty() ? "C" + (names.size() + 1) : of(heading);
            String name = base;
            for (int copy = 2; !names.add(name); copy++) {
                name = base + "_" + copy;
            }
        }
        return List.copyOf(names);
    }

    /** The column that a heading stands for: the one spelled just so, or else the first that is alike. */
    static Optional<Field> find(String heading, String name, List<Field> columns) {
        return Stream.<Predicate<String>>of(heading::equals, name::equals, other -> alike(name, other))
                .flatMap(test -> columns.stream().filter(column -> test.test(column.name())))
                .findFirst();
    }
}
