package dev.firn.runtime.frontend.cli.load.sniff;

import dev.firn.persistence.load.format.ForeignFormat;
import dev.firn.persistence.load.stage.FileErrors;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.load.text.CsvWriter;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.ZipException;

/** Reads a CSV or JSON file twice, one row at a time: first to profile every value, then to write it as plain CSV. */
public final class SavedFile {
    /** The file format of what {@link #tidy} writes. */
    public static final String TIDY_FORMAT = "TYPE = CSV FIELD_OPTIONALLY_ENCLOSED_BY = '\"' NULL_IF = ()";

    private static final Pattern JSON_NAME = Pattern.compile("(?i).*\\.(nd)?jsonl?(\\.\\w+)?");
    private static final Pattern JSON_START = Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"");

    private SavedFile() {}

    /**
     * Writes the rows without a header, and gives the columns that they fill.
     *
     * @param table the columns of the table to load; none if it is yet to be made
     */
    public static List<Field> tidy(Path file, Hints hints, List<Field> table, Path output, SniffProgress listener) {
        Optional<ForeignFormat> foreign = StagedFile.local(file).foreignFormat();
        if (foreign.isPresent()) {
            throw Ambiguity.of(foreign.get().advice());
        }
        try {
            SavedText text = new SavedText(file, hints, listener);
            Sheet sheet = JSON_NAME.matcher(file.toString()).matches()
                            || JSON_START.matcher(text.start()).lookingAt()
                    ? new JsonSheet(text, hints)
                    : new CsvSheet(text, hints, table, listener);
            Map<Integer, ColumnReading> readings =
                    new ColumnMapping(sheet, profile(sheet, text, hints), hints, listener).decide(table);
            write(sheet, readings, output);
            return Lists.map(readings.values(), ColumnReading::field);
        } catch (ZipException | java.io.EOFException e) {
            throw SqlException.causedBy(e, ErrorCode.BAD_FILE, "The compressed file is damaged or cut short.");
        } catch (IOException e) {
            throw FileErrors.cannot("read", file, e);
        }
    }

    private static List<ColumnProfile> profile(Sheet sheet, SavedText text, Hints hints) throws IOException {
        List<ColumnProfile> profiles = new ArrayList<>();
        sheet.read("Checking the values", (line, cells) -> {
            grow(profiles, cells.size(), hints);
            for (int place = 0; place < cells.size(); place++) {
                Cell cell = cells.get(place);
                if (cell != null) {
                    text.check(cell);
                    profiles.get(place).add(cell);
                }
            }
        });
        grow(profiles, sheet.names().size(), hints);
        return profiles;
    }

    private static void grow(List<ColumnProfile> profiles, int size, Hints hints) {
        while (profiles.size() < size) {
            profiles.add(new ColumnProfile(hints));
        }
    }

    private static void write(Sheet sheet, Map<Integer, ColumnReading> readings, Path output) throws IOException {
        try (CsvWriter out = new CsvWriter(Files.newOutputStream(output))) {
            sheet.read("Converting", (line, cells) -> {
                readings.forEach((place, reading) ->
                        out.text(reading.tidy(line, place < cells.size() ? cells.get(place) : null)));
                out.endRecord();
            });
        }
    }
}
