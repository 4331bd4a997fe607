package dev.firn.planner.plan;

import java.util.List;

/**
 * What an UPDATE, DELETE or MERGE does to its table. Each of the plan's rows changes one row of the table, and no two
 * change the same one.
 *
 * @param rows holds every column of the target scan, all NULL for a row to insert, and the columns below
 * @param target the scan of the table inside the plan: all its fields, {@link Plan.Scan#withLocators with locators}
 * @param deleted TRUE where the row goes, FALSE where it is updated or inserted
 * @param after the new values, one for each of the table's fields and of its type; none if every row is deleted
 */
public record Mutation(Plan rows, Plan.Scan target, Column deleted, List<Column> after) {}
