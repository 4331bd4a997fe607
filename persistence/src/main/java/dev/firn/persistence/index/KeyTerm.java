package dev.firn.persistence.index;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Exprs;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.print.Printer;
import dev.firn.planner.print.Relations;
import java.util.List;
import java.util.Optional;

/**
 * One part of an index's key.
 *
 * @param value over the {@link IndexedField#column columns} of its fields
 * @param identity equal for terms that compute the same
 * @param name for people
 */
public record KeyTerm(
        Expr value, List<IndexedField> fields, String identity, String name, boolean descending, boolean nullsFirst) {

    public static KeyTerm of(IndexedField field, String name) {
        return new KeyTerm(field.column(), List.of(field), field.toString(), name, false, true);
    }

    /** Nothing if the expression's value can change while its row does not, or has no order of bytes. */
    public static Optional<KeyTerm> of(Plan.Scan scan, Expr expr) {
        if (!KeyBytes.covers(expr.type())) {
            return Optional.empty();
        }
        List<Column> read = List.copyOf(Exprs.columns(expr));
        if (read.isEmpty() || !scan.columns().containsAll(read)) {
            return Optional.empty();
        }
        List<IndexedField> fields = Lists.map(
                read,
                column -> new IndexedField(scan.fields().get(scan.columns().indexOf(column)), column.type()));
        if (expr instanceof Column column) {
            return Optional.of(of(fields.get(0), column.name()));
        }
        if (Exprs.hasSubquery(expr) || Exprs.isVolatile(expr) || Exprs.readsClock(expr)) {
            return Optional.empty();
        }
        Expr value = Exprs.substitute(expr, Lists.pair(read, Lists.map(fields, IndexedField::column)));
        Plan computed = Plans.compute(IndexedField.scan(new Source.Scratch("t"), fields), "key", List.of(value));
        String operation = expr instanceof Expr.Call call ? call.operation().name() : "";
        return Optional.of(new KeyTerm(
                value,
                fields,
                Printer.shape(computed, Relations.SCRATCH) + fields + expr.type(),
                operation + "(" + Lists.join(", ", read, Column::name) + ")",
                false,
                true));
    }

    public KeyTerm ordered(boolean down, boolean nullsBefore) {
        return new KeyTerm(value, fields, identity, name, down, nullsBefore);
    }

    KeyTerm reversed() {
        return ordered(!descending, !nullsFirst);
    }

    boolean computesAs(KeyTerm other) {
        return identity.equals(other.identity);
    }

    boolean sortsAs(KeyTerm other) {
        return computesAs(other) && descending == other.descending && nullsFirst == other.nullsFirst;
    }
}
