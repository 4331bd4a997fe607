package dev.firn.planner.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Operations that return immutable lists. They are loops, since streams would double the time of a small refresh. */
public final class Lists {
    private Lists() {}

    /** Plans keep many short lists, so none has room to spare. Unlike {@code List.copyOf}, it takes nulls. */
    @SuppressWarnings("NonApiType") // Only an ArrayList can be trimmed.
    private static <T> List<T> frozen(ArrayList<T> items) {
        if (items.size() <= 1) {
            return items.isEmpty() ? Collections.emptyList() : Collections.singletonList(items.get(0));
        }
        items.trimToSize();
        return Collections.unmodifiableList(items);
    }

    public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
        ArrayList<T> both = new ArrayList<>(first.size() + second.size());
        both.addAll(first);
        both.addAll(second);
        return frozen(both);
    }

    public static <T> List<T> plus(Collection<? extends T> first, T last) {
        return concat(first, List.of(last));
    }

    /** The elements of both, each once, in order of first appearance. */
    public static <T> List<T> union(Collection<? extends T> first, Collection<? extends T> second) {
        return distinct(concat(first, second));
    }

    public static <T> List<T> distinct(Collection<T> items) {
        return frozen(new ArrayList<>(new LinkedHashSet<>(items)));
    }

    public static <T> List<T> minus(Collection<T> items, Collection<?> unwanted) {
        Set<?> gone = new HashSet<>(unwanted);
        return filter(items, item -> !gone.contains(item));
    }

    public static <T> List<T> filter(Collection<T> items, Predicate<? super T> wanted) {
        ArrayList<T> kept = new ArrayList<>();
        for (T item : items) {
            if (wanted.test(item)) {
                kept.add(item);
            }
        }
        return frozen(kept);
    }

    public static <T, R> List<R> map(Collection<T> items, Function<? super T, ? extends R> mapping) {
        ArrayList<R> mapped = new ArrayList<>(items.size());
        for (T item : items) {
            mapped.add(mapping.apply(item));
        }
        return frozen(mapped);
    }

    /** The results that are not null. */
    public static <T, R> List<R> mapNonNull(Collection<T> items, Function<? super T, @Nullable R> mapping) {
        return filter(Lists.<T, R>map(items, mapping), Objects::nonNull);
    }

    public static <T, R> List<R> flatMap(Collection<T> items, Function<? super T, ? extends Collection<R>> mapping) {
        ArrayList<R> all = new ArrayList<>();
        for (T item : items) {
            all.addAll(mapping.apply(item));
        }
        return frozen(all);
    }

    public static <T> List<T> ofType(Collection<?> items, Class<T> type) {
        return map(filter(items, type::isInstance), type::cast);
    }

    public static <T> Optional<T> find(Collection<T> items, Predicate<? super T> wanted) {
        for (T item : items) {
            if (wanted.test(item)) {
                return Optional.of(item);
            }
        }
        return Optional.empty();
    }

    public static <T> long sum(Collection<T> items, ToLongFunction<? super T> amount) {
        long sum = 0;
        for (T item : items) {
            sum += amount.applyAsLong(item);
        }
        return sum;
    }

    public static List<Integer> oneTo(int last) {
        return generate(last, i -> i + 1);
    }

    /** Each key with the value in its place, in order. */
    public static <K, V> Map<K, V> pair(List<? extends K> keys, List<? extends V> values) {
        Map<K, V> pairs = new LinkedHashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            pairs.put(keys.get(i), values.get(i));
        }
        return pairs;
    }

    public static <A, B, R> List<R> zip(
            List<A> first, List<B> second, BiFunction<? super A, ? super B, ? extends R> pairing) {
        return generate(first.size(), i -> pairing.apply(first.get(i), second.get(i)));
    }

    /** An element for each index from 0 to {@code size - 1}. */
    public static <R> List<R> generate(int size, IntFunction<? extends R> element) {
        ArrayList<R> elements = new ArrayList<>(Math.max(0, size));
        for (int i = 0; i < size; i++) {
            elements.add(element.apply(i));
        }
        return frozen(elements);
    }

    public static <T> String join(String separator, Collection<T> items, Function<? super T, String> text) {
        return String.join(separator, map(items, text));
    }

    public static <T> T last(List<T> items) {
        return items.get(items.size() - 1);
    }
}
