package dev.firn.persistence.load.read;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.text.CsvWriter;
import dev.firn.persistence.load.text.JsonScanner;
import dev.firn.persistence.load.text.JsonText;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Problem;
import dev.firn.planner.function.Casts;
import dev.firn.planner.function.value.Values;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON files: each document as one VARIANT, or its members by name as text for the casts. A file that
 * {@link JsonFastPath} does not take is parsed here, which handles every option and reports each fault.
 */
final class JsonFiles {
    private static final int MAX_REMEMBERED_KEYS = 10_000;

    private final ReadPass pass;
    private final FormatOptions options;
    private final JsonText copier;
    private final boolean verbatim;
    private final Map<String, Integer> places = new HashMap<>();
    private final List<@Nullable String> fields;
    private final JsonFastPath fastPath;
    private boolean matched;
    private boolean undefined;

    JsonFiles(ReadPass pass) {
        this.pass = pass;

        this.options = pass.format().options();
        boolean trim = options.flag(FileFormat.TRIM_SPACE);
        Set<String> nulls = Set.copyOf(pass.format().nullIf());
        this.copier = new JsonText(
                text -> nulls.contains(trim ? text.strip() : text) ? null : trim ? text.strip() : text,
                options.flag(FileFormat.STRIP_NULL_VALUES));
        this.verbatim =
                !trim && nulls.isEmpty() && !copier.stripNulls() && pass.selection() instanceof FieldSelection.ByPlace;
        this.fastPath =
                new JsonFastPath(pass, trim || !nulls.isEmpty() ? Optional.of(copier.strings()) : Optional.empty());
        this.fields = new ArrayList<>(Collections.nCopies(pass.selection().width(), null));
    }

    List<Records> read() {
        Optional<Records> parsed = PlainCopy.of(pass, (file, copy) -> {
            if (!takesFastPath(file)) {
                copy(file, copy);
            }
        });
        return Stream.concat(fastPath.records().stream(), parsed.map(this::typed).stream())
                .toList();
    }

    private Records typed(Records texts) {
        return pass.selection() instanceof FieldSelection.ByName
                ? texts
                : texts.with(
                        List.of(Casts.parse(pass.settings(), texts.fields().get(0), SqlType.VARIANT, null, false)));
    }

    /** The fast path does not number records, and cannot change the values inside a whole document. */
    private boolean takesFastPath(int file) throws IOException {
        try {
            return !pass.numbered()
                    && (verbatim || pass.selection() instanceof FieldSelection.ByName)
                    && fastPath.add(file);
        } catch (TextFile.Unreadable e) {
            return false;
        }
    }

    private void copy(int file, PlainCopy copy) throws IOException {
        long row = 0;
        boolean anyGood = false;
        places.clear();
        matched = false;
        try (JsonScanner scanner = new JsonScanner(
                TextFile.open(pass, file),
                options.flag(FileFormat.STRIP_OUTER_ARRAY),
                options.flag(FileFormat.ALLOW_DUPLICATE))) {
            if (options.flag(FileFormat.SKIP_BYTE_ORDER_MARK)) {
                scanner.skipByteOrderMark();
            }
            boolean multiLine = options.flag(FileFormat.MULTI_LINE);
            while (scanner.next(this::visit)) {
                String flaw = scanner.flaw() != null ? scanner.flaw() : limitBroken(scanner, multiLine);
                row++;
                anyGood |= flaw == null;
                if (flaw == null) {
                    write(scanner, copy.begin(file, row, scanner.line()));
                } else {
                    RecordError.Spot spot = new RecordError.Spot(scanner.length(), scanner.excerpt());
                    pass.listener()
                            .fault(new RecordError(file, row, scanner.line(), 0, null, problem(flaw, spot), spot));
                }
            }
            if (anyGood && !matched && !places.isEmpty() && pass.selection() instanceof FieldSelection.ByName named) {
                pass.listener()
                        .fault(RecordError.ofFile(file, named.noMatch(List.copyOf(new TreeSet<>(places.keySet())))));
            }
        } catch (TextFile.Unreadable e) {
            pass.listener().fault(RecordError.ofFile(file, e.problem(pass, file)));
        }
        pass.listener().counted(file, row);
    }

    private static @Nullable String limitBroken(JsonScanner scanner, boolean multiLine) {
        if (scanner.length() > SqlType.MAX_TEXT_LENGTH) {
            return "the document is longer than 16 MiB";
        }
        return !multiLine && scanner.spansLines() ? "the document spans lines, and MULTI_LINE is FALSE" : null;
    }

    private void write(JsonScanner scanner, CsvWriter out) throws IOException {
        if (undefined) {
            out.absent();
        } else if (verbatim) {
            scanner.copyTo(out);
        } else {
            fields.forEach(out::text);
        }
        out.endRecord();
    }

    private void visit(JsonParser document) throws IOException {
        undefined = pass.selection() instanceof FieldSelection.ByPlace && JsonText.isUndefined(document);
        if (verbatim) {
            document.skipChildren();
        } else if (pass.selection() instanceof FieldSelection.ByName named) {
            members(document, named);
        } else {
            fields.set(0, json(document));
        }
    }

    private void members(JsonParser document, FieldSelection.ByName named) throws IOException {
        if (!document.hasToken(JsonToken.START_OBJECT)) {
            throw new JsonParseException(document, "MATCH_BY_COLUMN_NAME needs each document to be an object");
        }
        Collections.fill(fields, null);
        while (document.nextToken() == JsonToken.FIELD_NAME) {
            if (places.size() > MAX_REMEMBERED_KEYS) {
                places.clear();
            }
            int place = places.computeIfAbsent(document.currentName(), named::place);
            JsonToken token = document.nextToken();
            if (place < 0) {
                document.skipChildren();
                continue;
            }
            matched = true;
            SqlType type = named.columns().get(place).type();
            if (token == JsonToken.VALUE_NULL) {
                fields.set(place, type.is(SqlType.Kind.VARIANT) && !copier.stripNulls() ? "null" : null);
            } else if (type.holdsJson() || token.isStructStart()) {
                fields.set(place, json(document));
            } else {
                fields.set(
                        place,
                        token == JsonToken.VALUE_STRING
                                ? copier.strings().apply(wellFormed(document, document.getText()))
                                : document.getText());
            }
        }
    }

    private String json(JsonParser value) throws IOException {
        return wellFormed(
                value,
                copier.copy(value)
                        .orElseThrow(() -> new JsonParseException(value, "the document is longer than 16 MiB")));
    }

    private static String wellFormed(JsonParser source, String text) throws JsonParseException {
        if (!Values.isWellFormed(text)) {
            throw new JsonParseException(source, "half a surrogate pair");
        }
        return text;
    }

    private Problem problem(String flaw, RecordError.Spot spot) {
        String advice = "";
        if (flaw.startsWith("Duplicate")) {
            advice = " Set ALLOW_DUPLICATE = TRUE to keep the last value.";
        } else if (flaw.contains("UTF-8")
                || spot.record().contains("\0")
                || spot.record().contains("\uFFFD")) {
            advice = " Save the file as UTF-8, or set REPLACE_INVALID_CHARACTERS = TRUE.";
        } else if (spot.record().startsWith("[") && !options.flag(FileFormat.STRIP_OUTER_ARRAY)) {
            advice = " Set STRIP_OUTER_ARRAY = TRUE to load each element as a row.";
        }
        return new Problem(
                ErrorCode.INVALID_JSON, "Error parsing JSON: " + RecordError.brief(flaw) + "." + advice, null);
    }
}
