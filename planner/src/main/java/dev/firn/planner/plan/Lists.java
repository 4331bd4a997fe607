package dev.firn.planner.plan;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Operations that return immutable lists. */
public final class Lists {
    private Lists() {}

    public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }

    public static <T> List<T> plus(Collection<? extends T> first, T last) {
        return concat(first, List.of(last));
    }

    /** The elements of both, each once, in order of first appearance. */
    public static <T> List<T> union(Collection<? extends T> first, Collection<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).distinct().toList();
    }

    public static <T> List<T> minus(Collection<T> items, Collection<?> unwanted) {
        Set<?> gone = new HashSet<>(unwanted);
        return filter(items, item -> !gone.contains(item));
    }

    public static <T> List<T> filter(Collection<T> items, Predicate<? super T> wanted) {
        return items.stream().filter(wanted).toList();
    }

    public static <T, R> List<R> map(Collection<T> items, Function<? super T, ? extends R> mapping) {
        return items.stream().<R>map(mapping).toList();
    }

    /** Each key with the value in its place, in order. */
    public static <K, V> Map<K, V> pair(List<? extends K> keys, List<? extends V> values) {
        Map<K, V> pairs = new LinkedHashMap<>();
        IntStream.range(0, keys.size()).forEach(i -> pairs.put(keys.get(i), values.get(i)));
        return pairs;
    }

    public static <A, B, R> List<R> zip(
            List<A> first, List<B> second, BiFunction<? super A, ? super B, ? extends R> pairing) {
        return generate(first.size(), i -> pairing.apply(first.get(i), second.get(i)));
    }

    /** An element for each index from 0 to {@code size - 1}. */
    public static <R> List<R> generate(int size, IntFunction<? extends R> element) {
        return IntStream.range(0, size).<R>mapToObj(element).toList();
    }
}
