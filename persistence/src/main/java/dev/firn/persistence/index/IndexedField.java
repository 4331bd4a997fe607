package dev.firn.persistence.index;

import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.planner.type.SqlType;
import java.util.List;

/** A field, or the row id, as scans read it. */
public record IndexedField(int id, SqlType type) {
    public static final IndexedField POSITION = new IndexedField(Plan.Scan.POSITION, SqlType.COUNT);

    public static List<IndexedField> of(Plan.Scan scan) {
        return Lists.zip(scan.fields(), scan.columns(), (id, column) -> new IndexedField(id, column.type()));
    }

    public static Plan.Scan scan(Source source, List<IndexedField> fields) {
        return new Plan.Scan(source, Lists.map(fields, IndexedField::column), Lists.map(fields, IndexedField::id));
    }

    /** The same for every plan, so that their keys can be compared. */
    public Column column() {
        return new Column(Integer.MIN_VALUE + (long) id, "", type);
    }
}
