package dev.firn.planner.plan;

/** A temporary table, read under the columns of the plan that filled it. */
public record TemporaryTable(Plan.Scan scan, long rows) {}
