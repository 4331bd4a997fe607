package dev.firn.loadtests.pattern;

import java.util.Locale;

/** A query over the {@link ShapeTables}, and a change of one row that changes as many result rows at any size. */
enum RefreshShape {
    JOIN("SELECT e.id, e.reading, r.fee FROM events e JOIN receipts r ON r.token = e.token", RowChange.UPDATE_EVENT),
    DIMENSION("SELECT e.id, e.amount, i.price FROM events e JOIN items i ON i.id = e.item", RowChange.UPDATE_ITEM),
    MAX("SELECT grp, MAX(amount) AS amount FROM events GROUP BY grp", RowChange.DELETE_LEADER),
    TOP_N(
            "SELECT grp, id, amount FROM events QUALIFY ROW_NUMBER() OVER (PARTITION BY grp ORDER BY amount DESC) <= 10",
            RowChange.DELETE_LEADER),
    COMPUTED_KEY(
            "SELECT DATE(due_at) AS due_on, MAX(amount) AS amount FROM events GROUP BY 1", RowChange.DELETE_LEADER),
    LATEST_ROW(
            "SELECT item, revision, amount FROM events QUALIFY ROW_NUMBER() OVER (PARTITION BY item ORDER BY revision DESC) = 1",
            RowChange.DEMOTE_LATEST),
    FLOAT_TOTAL("SELECT SUM(reading) AS total, AVG(reading) AS mean FROM events", RowChange.UPDATE_EVENT),
    FLOAT_GROUPS(
            "SELECT grp, SUM(reading) AS total, AVG(reading) AS mean FROM events GROUP BY grp", RowChange.UPDATE_EVENT),
    MEDIAN("SELECT grp, MEDIAN(amount) AS middle FROM events GROUP BY grp", RowChange.DELETE_EVENT),
    RUNNING_SUM(
            "SELECT id, SUM(amount) OVER (PARTITION BY grp ORDER BY seen_at) AS running FROM events",
            RowChange.APPEND_EVENT),
    LAG(
            "SELECT id, reading - LAG(reading) OVER (PARTITION BY grp ORDER BY seen_at) AS rise FROM events",
            RowChange.UPDATE_EVENT),
    ASOF(
            "SELECT e.id, q.price FROM events e ASOF JOIN quotes q MATCH_CONDITION (e.seen_at >= q.quoted_at) ON q.grp = e.grp",
            RowChange.UPDATE_QUOTE),
    RANGE(
            "SELECT e.id, b.price FROM events e JOIN bands b ON e.amount >= b.low AND e.amount < b.high",
            RowChange.UPDATE_BAND);

    /** Each picks its row at random. */
    enum RowChange {
        UPDATE_EVENT,
        DELETE_EVENT,
        APPEND_EVENT,
        /** Deletes an event whose amount is in the result. */
        DELETE_LEADER,
        /** Updates an item's latest event to be its earliest. */
        DEMOTE_LATEST,
        UPDATE_ITEM,
        UPDATE_QUOTE,
        UPDATE_BAND
    }

    private final String query;
    private final RowChange change;

    RefreshShape(String query, RowChange change) {
        this.query = query;
        this.change = change;
    }

    String query() {
        return query;
    }

    RowChange change() {
        return change;
    }

    String table() {
        return "shape_" + name().toLowerCase(Locale.ROOT);
    }

    /** As the command line spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
