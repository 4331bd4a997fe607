package dev.firn.persistence.load.read;

import dev.firn.planner.plan.Assignment;
import dev.firn.planner.plan.Column;
import dev.firn.planner.plan.Expr;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Plans;
import dev.firn.planner.plan.Source;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.SqlType;
import java.util.Collections;
import java.util.List;

/**
 * The records of files that read alike. The plan's columns are three that say where each record is, then its fields.
 * Row and line are NULL unless the records were read numbered.
 */
public record Records(Plan plan) {
    static final int LOCATORS = 3;

    /** Over a relation whose columns are {@code f1}, {@code f2} and so on. */
    static Records scan(String relation, List<SqlType> fields) {
        List<SqlType> types = Lists.concat(Collections.nCopies(LOCATORS, SqlType.COUNT), fields);
        return new Records(Plan.Scan.of(
                new Source.Scratch(relation), Lists.generate(types.size(), i -> Field.of(i + 1, "", types.get(i)))));
    }

    /** Over a FROM item, given SQL for the three locators and then for each field. */
    static Records select(List<String> values, String from, List<SqlType> fields) {
        String list = String.join(", ", Lists.generate(values.size(), i -> values.get(i) + " AS " + Sql.field(i + 1)));
        return scan("(SELECT " + list + " FROM " + from + ")", fields);
    }

    /** The place of the record's file in the list that was read. */
    public Column file() {
        return plan.columns().get(0);
    }

    /** Counts a file's records from 1, bad ones included. */
    public Column row() {
        return plan.columns().get(1);
    }

    public List<Column> locators() {
        return plan.columns().subList(0, LOCATORS);
    }

    public List<Column> fields() {
        return plan.columns().subList(LOCATORS, plan.columns().size());
    }

    /** The same records with other fields. */
    public Records with(List<? extends Expr> fields) {
        return new Records(new Plan.Project(
                plan,
                Lists.concat(
                        Lists.map(locators(), Assignment::keep),
                        Lists.map(fields, field -> Assignment.fresh("", field)))));
    }

    /** What the reader gives, before any field is computed from it. */
    public Plan beneathProjections() {
        return plan instanceof Plan.Project project ? new Records(project.input()).beneathProjections() : plan;
    }

    /** The same computation over other rows with the columns of {@link #beneathProjections}. */
    public Records over(Plan rows) {
        return plan instanceof Plan.Project project
                ? new Records(
                        new Plan.Project(new Records(project.input()).over(rows).plan(), project.assignments()))
                : new Records(rows);
    }

    public Records where(Expr condition) {
        return new Records(Plans.filter(plan, condition));
    }
}
