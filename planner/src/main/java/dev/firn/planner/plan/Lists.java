package dev.firn.planner.plan;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

    public static <T> List<T> distinct(Collection<T> items) {
        return items.stream().distinct().toList();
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

    /** The results that are not null. */
    public static <T, R> List<R> mapNonNull(Collection<T> items, Function<? super T, @Nullable R> mapping) {
        return items.stream().<R>map(mapping).filter(Objects::nonNull).toList();
    }

    public static <T, R> List<R> flatMap(Collection<T> items, Function<? super T, ? extends Collection<R>> mapping) {
        return items.stream().flatMap(item -> mapping.apply(item).stream()).toList();
    }

    public static <T> List<T> ofType(Collection<?> items, Class<T> type) {
        return items.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public static <T> Optional<T> find(Collection<T> items, Predicate<? super T> wanted) {
        return items.stream().filter(wanted).findFirst();
    }

    public static <T> long sum(Collection<T> items, ToLongFunction<? super T> amount) {
        return items.stream().mapToLong(amount).sum();
    }

    public static List<Integer> oneTo(int last) {
        return generate(last, i -> i + 1);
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

    public static <T> String join(String separator, Collection<T> items, Function<? super T, String> text) {
        return String.join(separator, map(items, text));
    }

    public static <T> T last(List<T> items) {
        return items.get(items.size() - 1);
    }
}
