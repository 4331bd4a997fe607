package dev.firn.runtime.frontend.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firn.planner.syntax.Name;
import dev.firn.runtime.frontend.protocol.Protocol;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The dynamic tables, streams, tasks and materialized views that a role can see, and the tables that they touch. */
final class PipelineGraph {
    private final Map<String, ObjectNode> nodes = new TreeMap<>();
    private final Set<List<String>> edges = new TreeSet<>(
            Comparator.comparing((List<String> edge) -> edge.get(0)).thenComparing(edge -> edge.get(1)));

    private final List<String> notices = new ArrayList<>();

    private PipelineGraph() {}

    static JsonNode of(UserSql sql) {
        PipelineGraph graph = new PipelineGraph();
        graph.addTables(sql);
        graph.addViews(sql);
        graph.addStreams(sql);
        graph.addTasks(sql);
        return graph.json();
    }

    private void addTables(UserSql sql) {
        sql.rows("""
                SELECT name, schema_name, database_name, lag_sec, target_lag_ms, target_lag_type, state, scheduling_state,
                       last_completed_refresh_state, last_completed_refresh_state_message, executing_refresh_query_id,
                       time_within_target_lag_ratio, refresh_mode, warehouse, row_count
                FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLES())""").forEach(table -> add("DYNAMIC_TABLE", table));
        for (JsonNode table : sql.rows("SHOW TABLES IN ACCOUNT")) {
            if (table.path("is_dynamic").asText().equals("N")) {
                add("TABLE", table);
            }
        }
        for (JsonNode table : sql.rows(
                "SELECT qualified_name, inputs FROM TABLE(INFORMATION_SCHEMA.DYNAMIC_TABLE_GRAPH_HISTORY())")) {
            table.path("inputs")
                    .forEach(input -> link(
                            input.path("name").asText(),
                            table.path("qualified_name").asText()));
        }
    }

    private void addViews(UserSql sql) {
        for (JsonNode view : sql.rows("SHOW MATERIALIZED VIEWS IN ACCOUNT")) {
            link(qualified(view, "source_", "table_name"), add("MATERIALIZED_VIEW", view));
        }
    }

    private void addStreams(UserSql sql) {
        for (JsonNode stream : sql.rows("SHOW STREAMS IN ACCOUNT")) {
            String name = add("STREAM", stream);
            TaskReferences.list(stream.path("base_tables").asText()).forEach(table -> link(table, name));
        }
    }

    private void addTasks(UserSql sql) {
        ArrayNode tasks = sql.rows("SHOW TASKS IN ACCOUNT");
        Map<String, JsonNode> failures = tasks.isEmpty() ? Map.of() : failures(sql);
        for (JsonNode task : tasks) {
            ((ObjectNode) task).set("failure", failures.get(qualified(task, "", "name")));
            String name = add("TASK", task);
            task.path("predecessors").forEach(earlier -> link(taskId(earlier.asText()), name));
            List<String> schema = List.of(
                    task.path("database_name").asText(),
                    task.path("schema_name").asText());
            TaskReferences references = TaskReferences.in(
                    task.path("condition").asText("") + "\n"
                            + task.path("definition").asText(""),
                    schema);
            references.written().forEach(table -> link(name, table));
            references.read().stream()
                    .filter(table -> !references.written().contains(table))
                    .forEach(table -> link(table, name));
        }
    }

    /** The error of each task whose latest run failed, by qualified name. */
    private Map<String, JsonNode> failures(UserSql sql) {
        Map<String, JsonNode> failures = new HashMap<>();
        ObjectNode runs = sql.section("""
                SELECT database_name, schema_name, name, error_message
                FROM TABLE(INFORMATION_SCHEMA.TASK_HISTORY(RESULT_LIMIT => 2000))
                WHERE completed_time IS NOT NULL AND state <> 'SKIPPED'
                QUALIFY ROW_NUMBER() OVER (PARTITION BY database_name, schema_name, name ORDER BY completed_time DESC) = 1
                    AND state LIKE 'FAILED%'""");
        runs.path("rows").forEach(run -> failures.put(qualified(run, "", "name"), run.path("error_message")));
        if (runs.has("error")) {
            notices.add("Failed tasks are not marked. " + runs.path("error").asText());
        } else if (runs.path("cut").asBoolean()) {
            notices.add("A task is marked as failing only if its last run is among the latest 2,000 of all tasks.");
        }
        return failures;
    }

    private static String qualified(JsonNode row, String prefix, String name) {
        return Name.spell(Stream.of("database_name", "schema_name", name)
                .map(part -> row.path(prefix + part).asText())
                .toList());
    }

    /** A task may have a table's name, so its id is set apart. */
    private String add(String kind, JsonNode facts) {
        String name = qualified(facts, "", "name");
        String id = kind.equals("TASK") ? taskId(name) : name;
        nodes.put(
                id,
                Protocol.object()
                        .put("id", id)
                        .put("name", name)
                        .put("kind", kind)
                        .set("facts", facts));
        return id;
    }

    private static String taskId(String name) {
        return "task " + name;
    }

    private void link(String from, String to) {
        edges.add(List.of(from, to));
    }

    private JsonNode json() {
        edges.removeIf(edge -> !nodes.keySet().containsAll(edge));
        Set<String> linked = edges.stream().flatMap(List::stream).collect(Collectors.toSet());
        nodes.entrySet()
                .removeIf(node ->
                        node.getValue().path("kind").asText().equals("TABLE") && !linked.contains(node.getKey()));
        ObjectNode graph = Protocol.object();
        notices.forEach(graph.putArray("notices")::add);
        graph.putArray("nodes").addAll(nodes.values());
        return graph.set("edges", Protocol.JSON.valueToTree(edges));
    }
}
