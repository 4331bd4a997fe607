package dev.firn.persistence.index;

import dev.firn.persistence.manifest.Layout;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.Field;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * What an index holds: for each row of one part of a table, its key, its position, and the fields that it covers.
 *
 * @param ordered whether lookups read stretches of a key's rows, so that it helps however few keys there are
 * @param names of the covered fields, for people
 */
public record IndexShape(
        String table, int part, List<KeyTerm> key, boolean ordered, List<IndexedField> covered, List<String> names) {

    /** Covering the scan's fields. */
    public static IndexShape of(String table, int part, List<KeyTerm> key, boolean ordered, Plan.Scan scan) {
        return new IndexShape(table, part, key, ordered, List.of(), List.of())
                .covering(IndexedField.of(scan), Lists.map(scan.columns(), Column::name));
    }

    /** For a key that a table's definition names, covering all its fields. */
    public static IndexShape declared(String table, List<Field> key, List<Field> fields) {
        return of(
                table,
                Layout.VISIBLE,
                Lists.map(key, field -> KeyTerm.of(new IndexedField(field.id(), field.type()), field.name())),
                false,
                Plan.Scan.of(new Source.Scratch(table), fields).withLocators());
    }

    /** With the other's fields too, whose types replace any that it has for them. */
    IndexShape covering(IndexShape other) {
        return covering(other.covered, other.names);
    }

    private IndexShape covering(List<IndexedField> more, List<String> moreNames) {
        Map<Integer, IndexedField> fields = new TreeMap<>();
        Map<Integer, String> named = new TreeMap<>();
        List<IndexedField> all = Lists.concat(covered, more);
        List<String> allNames = Lists.concat(names, moreNames);
        for (int i = 0; i < all.size(); i++) {
            if (!all.get(i).equals(IndexedField.POSITION)) {
                fields.put(all.get(i).id(), all.get(i));
                named.put(all.get(i).id(), allNames.get(i));
            }
        }
        return new IndexShape(table, part, key, ordered, List.copyOf(fields.values()), List.copyOf(named.values()));
    }

    boolean covers(List<IndexedField> fields) {
        return fields.stream().allMatch(field -> field.equals(IndexedField.POSITION) || covered.contains(field));
    }

    boolean hasKeyOf(IndexShape other) {
        return key.size() == other.key.size() && startsWithKeyOf(other);
    }

    /** Whether it can answer every lookup that the other can. */
    boolean outdates(IndexShape other) {
        return startsWithKeyOf(other) && covers(other.covered);
    }

    private boolean startsWithKeyOf(IndexShape other) {
        return part == other.part
                && key.size() >= other.key.size()
                && IntStream.range(0, other.key.size()).allMatch(i -> key.get(i).sortsAs(other.key.get(i)));
    }

    /** What an index is filled from: the key's terms, the position, and the covered fields. */
    public Plan rows(Source source) {
        List<IndexedField> stored = Lists.concat(List.of(IndexedField.POSITION), covered);
        List<IndexedField> read = Lists.distinct(Lists.concat(stored, Lists.flatMap(key, KeyTerm::fields)));
        return Plans.compute(
                IndexedField.scan(source, read),
                "entry",
                Lists.<Expr>concat(Lists.map(key, KeyTerm::value), Lists.map(stored, IndexedField::column)));
    }

    String keyText() {
        return Lists.join(", ", key, term -> term.name() + (term.descending() ? " DESC" : ""));
    }
}
