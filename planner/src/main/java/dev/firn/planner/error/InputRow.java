package dev.firn.planner.error;

import java.util.List;

/**
 * The row on which a refresh failed. Histories keep it apart from the message, since not all who read those may see it.
 *
 * @param tables the ids of the tables that the values come from
 */
public record InputRow(List<String> tables, String text) {}
