package dev.firn.runtime.frontend.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.firn.persistence.load.stage.FileErrors;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.load.stage.Uploads;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.parse.SqlParser;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.syntax.Name;
import dev.firn.planner.syntax.Statement;
import dev.firn.planner.syntax.Transfer;
import dev.firn.planner.type.Field;
import dev.firn.planner.type.Settings;
import dev.firn.planner.type.SqlType;
import dev.firn.runtime.frontend.protocol.JsonCells;
import dev.firn.runtime.frontend.protocol.Protocol;
import dev.firn.runtime.frontend.protocol.RowTypes;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A session on a server, over the protocol that Snowflake's drivers speak. */
public final class RemoteClient implements Client {
    private static final String HOLD = "hold=1000";
    private static final long HEARTBEAT_SECONDS = 30;
    private static final Pattern MAY_BE_PUT = Pattern.compile("(?is).*\\bPUT\\b.*file://.*");

    private final URI server;
    private final Transport transport;
    private final ScheduledExecutorService background =
            Executors.newSingleThreadScheduledExecutor(Threads.named("firn-client"));
    private final long uploadLimit;

    /** So that an interrupted command does not leave its statement running, or its transaction open. */
    private final Thread onExit = new Thread(this::logOut, "firn-log-out");

    private volatile @Nullable String running;
    private volatile String activity = "Idle";
    private Optional<String> schema;
    private boolean inTransaction;

    /** Logs in as a user, given as NAME or ACCOUNT/NAME. */
    public RemoteClient(URI server, String user, String password) {
        this.server = server;
        this.transport = new Transport(server);
        int slash = user.indexOf('/');
        JsonNode login = transport.logIn(Protocol.object()
                .put("CLIENT_APP_ID", "Firn")
                .put("ACCOUNT_NAME", user.substring(0, Math.max(0, slash)))
                .put("LOGIN_NAME", user.substring(slash + 1))
                .put("PASSWORD", password));
        JsonNode place = login.path("sessionInfo");
        uploadLimit = login.path(Protocol.EXTRAS).path("uploadLimit").asLong();
        schema = schema(place.path("databaseName"), place.path("schemaName"));
        Runtime.getRuntime().addShutdownHook(onExit);
        var unused = background.scheduleWithFixedDelay(
                () -> transport.postOnce("/session/heartbeat", Protocol.object()),
                HEARTBEAT_SECONDS,
                HEARTBEAT_SECONDS,
                TimeUnit.SECONDS);
    }

    private static Optional<String> schema(JsonNode database, JsonNode schema) {
        return database.isTextual() && schema.isTextual()
                ? Optional.of(Name.spell(List.of(database.asText(), schema.asText())))
                : Optional.empty();
    }

    @Override
    public TextResult execute(String sql) {
        long start = System.nanoTime();
        String requestId = UUID.randomUUID().toString();
        running = requestId;
        try {
            List<StagedFile> files = filesToPut(sql);
            if (files.stream().mapToLong(StagedFile::size).sum() > uploadLimit) {
                throw Protocol.uploadTooLarge(uploadLimit);
            }
            files.forEach(file -> upload(requestId, file));
            activity = "Running";
            JsonNode reply = transport.post(
                    "/queries/v1/query-request?" + HOLD + "&requestId=" + requestId,
                    Protocol.object().put("sqlText", sql));
            while (reply.path("code").asText().equals(Protocol.RUNNING)) {
                activity = extras(reply).path("activity").asText();
                reply = transport.get(
                        "/queries/" + reply.path("data").path("queryId").asText() + "/result?" + HOLD);
            }
            inTransaction = extras(reply).path("inTransaction").asBoolean(inTransaction);
            JsonNode data = Transport.data(reply);
            schema = schema(data.path("finalDatabaseName"), data.path("finalSchemaName"));
            return answer(data, Duration.ofNanos(System.nanoTime() - start));
        } finally {
            running = null;
            activity = "Idle";
        }
    }

    private static JsonNode extras(JsonNode reply) {
        return reply.path("data").path(Protocol.EXTRAS);
    }

    /** The client reads the statement itself, so that a server cannot choose which files it is sent. */
    private static List<StagedFile> filesToPut(String sql) {
        Statement statement;
        try {
            statement = MAY_BE_PUT.matcher(sql).matches()
                    ? SqlParser.statement(SqlText.of(sql), variable -> Optional.of(variable))
                    : null;
        } catch (SqlException e) {
            return List.of();
        }
        return statement instanceof Transfer.Put put ? Uploads.sources(put.source()) : List.of();
    }

    private void upload(String requestId, StagedFile file) {
        activity = "Uploading " + file.name();
        try {
            var unused = Transport.data(transport.put(
                    "/firn/v1/uploads?requestId=" + requestId + "&name=" + URLEncoder.encode(file.name(), UTF_8),
                    BodyPublishers.ofFile(file.path())));
        } catch (FileNotFoundException e) {
            throw FileErrors.cannot("read", file.shown(), e);
        }
    }

    private TextResult answer(JsonNode data, Duration elapsed) {
        List<Field> columns = RowTypes.read(data.path("rowtype"));
        String zone = Settings.DEFAULT.timeZone();
        for (JsonNode parameter : data.path("parameters")) {
            if (parameter.path("name").asText().equals("TIMEZONE")) {
                zone = parameter.path("value").asText();
            }
        }
        Settings settings = new Settings(zone, 0, 0);
        Iterable<JsonNode> rows = Iterables.concat(
                data.path("rowset"),
                Iterables.concat(
                        Iterables.transform(data.path("chunks"), chunk -> rows(chunk, data.path("chunkHeaders")))));
        List<String> notices = new ArrayList<>();
        data.path(Protocol.EXTRAS).path("notices").forEach(notice -> notices.add(notice.asText()));
        return new TextResult(
                columns, Iterables.transform(rows, row -> text(row, columns, settings)), notices, elapsed, () -> {});
    }

    private JsonNode rows(JsonNode chunk, JsonNode headers) {
        try {
            return Protocol.JSON.readTree(
                    "[" + new String(transport.download(chunk.path("url").asText(), headers), UTF_8) + "]");
        } catch (IOException e) {
            throw SqlException.causedBy(e, ErrorCode.UNAVAILABLE, "A part of the result arrived damaged.");
        }
    }

    private static List<@Nullable String> text(JsonNode row, List<Field> columns, Settings settings) {
        List<@Nullable String> cells = new ArrayList<>(columns.size());
        for (int i = 0; i < columns.size(); i++) {
            SqlType type = columns.get(i).type();
            JsonNode cell = row.path(i);
            cells.add(cell.isNull() ? null : Values.render(JsonCells.read(cell.asText(), type), type, settings));
        }
        return cells;
    }

    @Override
    public void cancel() {
        String requestId = running;
        if (requestId != null) {
            transport.postOnce("/queries/v1/abort-request", Protocol.object().put("requestId", requestId));
        }
    }

    @Override
    public String activity() {
        return activity;
    }

    @Override
    public Optional<String> currentSchema() {
        return schema;
    }

    @Override
    public boolean inTransaction() {
        return inTransaction;
    }

    @Override
    public String place() {
        return server.toString();
    }

    @Override
    public Path historyFile() {
        return Path.of(System.getProperty("user.home"), ".firn-history");
    }

    @Override
    public void close() {
        background.shutdownNow();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException exiting) {
            return;
        }
        logOut();
    }

    private void logOut() {
        transport.postOnce("/session?delete=true", Protocol.object());
    }
}
