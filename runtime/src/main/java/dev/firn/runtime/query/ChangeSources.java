package dev.firn.runtime.query;

import static java.util.Objects.requireNonNull;

import dev.firn.actors.client.Snapshot;
import dev.firn.persistence.changes.ChangedRows;
import dev.firn.persistence.changes.ChangedRows.Span;
import dev.firn.persistence.table.TableStore;
import dev.firn.persistence.version.Version;
import dev.firn.planner.catalog.StreamOffset;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.Source;
import dev.firn.runtime.session.ExternalRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The streams and CHANGES clauses of one run, read from the same snapshot as its tables. */
final class ChangeSources {

    private final StreamReads streams;
    private final Map<Source.Unconsumed, StreamOffset> offsets = new LinkedHashMap<>();
    private final Map<Source.Changes, Map<String, Long>> clauses = new LinkedHashMap<>();

    /** Streams are locked in the order of their ids, so that two statements never wait for each other. */
    ChangeSources(StreamReads streams, List<Plan> operators) {
        this.streams = streams;
        List<Source.Unconsumed> read = new ArrayList<>();
        for (Plan operator : operators) {
            if (operator instanceof Plan.Scan scan && scan.source() instanceof Source.Unconsumed stream) {
                read.add(stream);
            } else if (operator instanceof Plan.Scan scan && scan.source() instanceof Source.Changes clause) {
                clauses.computeIfAbsent(clause, streams::versionsOf);
            }
        }
        read.sort(Comparator.comparing(Source.Unconsumed::id));
        Map<String, StreamOffset> byId = new HashMap<>();
        read.forEach(stream -> offsets.put(stream, byId.computeIfAbsent(stream.id(), id -> streams.begin(stream))));
    }

    /** The tables whose versions {@link #supply} needs. */
    List<Source.Table> tables() {
        List<Source.Table> tables = new ArrayList<>();
        offsets.keySet().forEach(stream -> tables.addAll(stream.changed().at(null)));
        clauses.forEach((clause, known) -> {
            tables.addAll(Lists.filter(clause.changed().at(clause.from()), table -> !known.containsKey(table.id())));
            tables.addAll(clause.changed().at(clause.until()));
        });
        return tables;
    }

    /** Makes the rows readable in the statement's workspaces, and says about how many there are. */
    long supply(TableStore store, ExternalRows external, Snapshot snapshot, Map<Source.Table, Version> versions) {
        Map<Source, ChangedRows> sources = new HashMap<>();
        offsets.forEach((stream, from) -> sources.put(stream, streams.read(stream, from, snapshot)));
        clauses.forEach((clause, known) -> sources.put(clause, rows(store, clause, known, versions)));
        sources.forEach((source, rows) -> external.put(source, 0, rows::plan));
        return sources.values().stream().mapToLong(ChangedRows::weight).sum();
    }

    private ChangedRows rows(
            TableStore store, Source.Changes clause, Map<String, Long> known, Map<Source.Table, Version> versions) {
        Map<String, Span> spans = new HashMap<>();
        Lists.pair(clause.changed().at(clause.from()), clause.changed().at(clause.until()))
                .forEach((start, end) -> {
                    long after = Optional.ofNullable(known.get(start.id()))
                            .orElseGet(() -> requireNonNull(versions.get(start)).number());
                    Version reached = requireNonNull(versions.get(end));
                    if (reached.number() < after) {
                        throw new SqlException(
                                ErrorCode.INVALID_ARGUMENTS,
                                "The END of the changes of " + clause.changed().name() + " lies before their start.");
                    }
                    spans.put(start.id(), new Span(after, reached));
                });
        return new ChangedRows(store, clause.changed(), spans, false);
    }
}
