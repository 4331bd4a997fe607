package dev.firn.flink;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

/**
 * Runs scripts as streaming jobs, each with one statement to a paragraph and a query last. For each it prints the
 * milliseconds taken and the query's last row, on one line.
 */
public final class FlinkJob {
    private FlinkJob() {}

    /** Takes the state backend, the size of a mini-batch, and the scripts. */
    public static void main(String[] args) throws Exception {
        for (String script : List.of(args).subList(2, args.length)) {
            run(args[0], args[1], Path.of(script));
        }
    }

    private static void run(String backend, String miniBatch, Path script) throws Exception {
        TableEnvironment flink = TableEnvironment.create(EnvironmentSettings.newInstance()
                .inStreamingMode()
                .withConfiguration(tuned(backend, miniBatch, script.resolveSibling("checkpoints")))
                .build());
        List<String> statements = List.of(Files.readString(script).split("\n\n", -1));
        statements.subList(0, statements.size() - 1).forEach(flink::executeSql);
        Row last = new Row(0);
        try (CloseableIterator<Row> rows =
                flink.executeSql(statements.get(statements.size() - 1)).collect()) {
            // Planning and starting the job are over, and do not count.
            long start = System.nanoTime();
            while (rows.hasNext()) {
                last = rows.next();
            }
            System.out.print((System.nanoTime() - start) / 1_000_000);
        }
        for (int i = 0; i < last.getArity(); i++) {
            System.out.print(" " + last.getField(i));
        }
        System.out.println();
    }

    private static Configuration tuned(String backend, String miniBatch, Path checkpoints) {
        Configuration settings = Configuration.fromMap(Map.ofEntries(
                Map.entry(
                        "parallelism.default",
                        String.valueOf(Runtime.getRuntime().availableProcessors())),
                Map.entry("pipeline.object-reuse", "true"),
                Map.entry("table.exec.mini-batch.enabled", "true"),
                Map.entry("table.exec.mini-batch.allow-latency", "1 s"),
                Map.entry("table.exec.mini-batch.size", miniBatch),
                Map.entry("table.optimizer.agg-phase-strategy", "TWO_PHASE"),
                Map.entry("table.optimizer.reuse-sub-plan-enabled", "true"),
                Map.entry("execution.checkpointing.interval", "1 s"),
                Map.entry("execution.checkpointing.incremental", "true"),
                Map.entry("execution.checkpointing.dir", checkpoints.toUri().toString()),
                Map.entry("state.backend.type", backend),
                Map.entry("state.backend.rocksdb.use-bloom-filter", "true"),
                Map.entry("taskmanager.memory.managed.size", "2 gb"),
                Map.entry("restart-strategy.type", "none")));
        for (String address : List.of(
                "rest.address",
                "rest.bind-address",
                "jobmanager.rpc.address",
                "jobmanager.bind-host",
                "taskmanager.host",
                "taskmanager.bind-host")) {
            settings.setString(address, "127.0.0.1");
        }
        return settings;
    }
}
