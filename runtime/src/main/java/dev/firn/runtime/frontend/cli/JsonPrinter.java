package dev.firn.runtime.frontend.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.parse.SqlText;
import dev.firn.planner.type.Field;
import dev.firn.runtime.frontend.client.TextResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Exactly one line of JSON for each statement, whether it succeeds or fails. */
final class JsonPrinter extends ResultPrinter {
    private static final JsonFactory JSON =
            JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

    private interface Members {
        void writeTo(JsonGenerator json) throws IOException;
    }

    JsonPrinter(PrintWriter out, PrintWriter err) {
        super(out, err);
    }

    @Override
    void write(TextResult result) {
        line(true, json -> {
            json.writeArrayFieldStart("columns");
            for (Field column : result.columns()) {
                json.writeString(column.name());
            }
            json.writeEndArray();
            json.writeArrayFieldStart("rows");
            for (List<@Nullable String> row : result.rows()) {
                json.writeStartArray();
                for (String cell : row) {
                    json.writeString(cell);
                }
                json.writeEndArray();
            }
            json.writeEndArray();
            json.writeNumberField(
                    "elapsed_ms", BigDecimal.valueOf(result.elapsed().toNanos() / 100_000, 1));
        });
    }

    @Override
    void failed(SqlException failure, SqlText statement, String script) {
        line(false, json -> {
            json.writeObjectFieldStart("error");
            json.writeStringField("code", failure.code().number());
            json.writeStringField("sqlstate", failure.code().sqlState());
            json.writeStringField(
                    "message", inScript(failure.problem(), statement).text());
            json.writeEndObject();
        });
    }

    private void line(boolean ok, Members members) {
        try (JsonGenerator json = JSON.createGenerator(out)) {
            json.writeStartObject();
            json.writeBooleanField("ok", ok);
            members.writeTo(json);
            json.writeEndObject();
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
