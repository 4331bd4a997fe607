package dev.firn.persistence.load.read;

import dev.firn.persistence.load.format.Compression;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.text.CsvRecord;
import dev.firn.persistence.load.text.CsvSyntax;
import dev.firn.persistence.load.text.CsvWriter;
import dev.firn.planner.error.Problem;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads delimited files. A first pass, which copies nothing, finds those that DuckDB's reader reads as Snowflake does. */
final class CsvFiles {
    private static final int LONGEST_DIRECT_RECORD = 200 * 1024;

    /** What files must share to be read by one call. */
    private record Dialect(
            Compression compression, boolean windowsLineEnds, String escape, int width, List<Integer> sources) {}

    private final ReadPass pass;
    private final FormatOptions options;
    private final CsvSyntax syntax;
    private final List<byte[]> nulls;
    private final Set<String> nullTexts;
    private final boolean emptyIsNull;

    CsvFiles(ReadPass pass) {
        this.pass = pass;
        this.options = pass.format().options();
        this.syntax = CsvSyntax.of(pass.format());
        this.nulls = Lists.map(pass.format().nullIf(), text -> text.getBytes(StandardCharsets.UTF_8));
        this.nullTexts = Set.copyOf(pass.format().nullIf());
        this.emptyIsNull = options.flag(FileFormat.EMPTY_FIELD_AS_NULL);
    }

    List<Records> read() {
        Map<Dialect, List<Integer>> direct = new LinkedHashMap<>();
        Optional<Records> copied = PlainCopy.of(pass, (file, copy) -> read(file, direct, copy));
        List<Records> groups = new ArrayList<>();
        direct.forEach((dialect, files) -> groups.add(direct(dialect, files)));
        copied.ifPresent(groups::add);
        return groups;
    }

    private void read(int file, Map<Dialect, List<Integer>> direct, PlainCopy copy) throws IOException {

        try {
            Optional<Dialect> dialect = mayReadDirectly(file) ? survey(file) : Optional.empty();
            if (dialect.isPresent()) {
                direct.computeIfAbsent(dialect.get(), unseen -> new ArrayList<>())
                        .add(file);
            } else {
                copy(file, copy);
            }
        } catch (TextFile.Unreadable e) {
            pass.listener().fault(RecordError.ofFile(file, e.problem(pass, file)));
        }
    }

    private boolean mayReadDirectly(int file) throws IOException {
        return TextFile.suitsExecutor(pass, file)
                && options.flag(FileFormat.SKIP_BYTE_ORDER_MARK)
                && syntax.fieldDelimiter().matches("[\\p{Punct}\t\\x01&&[^\\\\\"']]")
                && !syntax.fieldDelimiter().equals(syntax.escape())
                && syntax.recordDelimiter().matches("\r?\n");
    }

    private Optional<Dialect> survey(int file) throws IOException {
        try (CsvFile records = new CsvFile(pass, file, syntax)) {
            int width = -1;
            long count = 0;
            for (CsvRecord record = records.next(); record != null; record = records.next()) {
                width = count++ == 0 ? record.size() : width;
                // DuckDB takes its record delimiter from the first line break, even one inside quotes.
                boolean misleading = count == 1 && record.spansLines() && records.windowsLineEnds();
                if (misleading
                        || !record.regular()
                        || record.size() != width
                        || record.blank()
                        || hasEscapedNull(record)
                        || record.length() > LONGEST_DIRECT_RECORD
                        || records.problem(record) != null) {
                    return Optional.empty();
                }
            }
            if (count == 0 || !records.regular()) {
                return Optional.empty();
            }
            pass.listener().counted(file, count);
            return Optional.of(new Dialect(
                    TextFile.compression(pass, file),
                    records.windowsLineEnds(),
                    records.usesEscapes() ? syntax.escape() : syntax.quote(),
                    width,
                    IntStream.of(records.sources()).boxed().toList()));
        }
    }

    /** NULL_IF goes by a field's spelling, and DuckDB gives its text without the escapes. */
    private boolean hasEscapedNull(CsvRecord record) {
        for (int field = 0; field < record.size(); field++) {
            if (record.escaped(field) && (isNull(record, field) || nullTexts.contains(record.text(field)))) {
                return true;
            }
        }
        return false;
    }

    private Records direct(Dialect dialect, List<Integer> files) {
        String quote = Sql.text(syntax.quote());
        String from = "read_csv(" + Lists.map(files, pass::reachable) + ", columns = {"
                + String.join(", ", Lists.generate(dialect.width(), i -> "c" + i + ": 'VARCHAR'"))
                + "}, delim = " + Sql.text(syntax.fieldDelimiter()) + ", quote = " + quote + ", escape = "
                + Sql.text(dialect.escape())
                // DuckDB detects CR LF by itself, but fails to find line ends if it is told to expect CR LF.
                + (dialect.windowsLineEnds() ? "" : ", new_line = '\\n'") + ", skip = "
                + (options.flag(FileFormat.PARSE_HEADER) ? 1 : options.count(FileFormat.SKIP_HEADER))
                + ", compression = '" + dialect.compression().name().toLowerCase(Locale.ROOT) + "', "
                + PlainCopy.commonOptions(LONGEST_DIRECT_RECORD) + ")";
        List<String> values = new ArrayList<>(List.of(ReadPass.fileNumber(files), "NULL::BIGINT", "NULL::BIGINT"));
        for (int source : dialect.sources()) {
            values.add(
                    source < 0 || source >= dialect.width()
                            ? "NULL::VARCHAR"
                            : pass.withNulls(emptyIsNull ? "c" + source : "coalesce(c" + source + ", '')"));
        }
        return Records.select(
                values, from, Collections.nCopies(dialect.sources().size(), SqlType.TEXT));
    }

    private void copy(int file, PlainCopy copy) throws IOException {
        long row = 0;
        try (CsvFile records = new CsvFile(pass, file, syntax)) {
            Problem unusable = records.headerProblem();
            if (unusable != null) {
                pass.listener().fault(new RecordError(file, 0, 1, 0, null, unusable, null));
                return;
            }
            int[] sources = records.sources();
            for (CsvRecord record = records.next(); record != null; record = records.next()) {
                Problem problem = records.problem(record);
                row++;
                if (problem == null) {
                    write(record, sources, copy.begin(file, row, record.line()));
                } else {
                    int field = records.fieldAtFault(record);
                    RecordError.Spot spot = new RecordError.Spot(record.character(field), record.excerpt());
                    pass.listener().fault(new RecordError(file, row, record.line(), field + 1, null, problem, spot));
                }
            }
        } finally {
            pass.listener().counted(file, row);
        }
    }

    private void write(CsvRecord record, int[] sources, CsvWriter out) throws IOException {
        for (int source : sources) {
            if (source < 0 || source >= record.size() || isNull(record, source)) {
                out.absent();
            } else {
                out.field(record, source);
            }
        }
        out.endRecord();
    }

    boolean isNull(CsvRecord record, int field) {
        for (byte[] spelling : nulls) {
            if (record.spelled(field, spelling)) {
                return true;
            }
        }
        return emptyIsNull && record.empty(field) && !record.enclosed(field);
    }

    List<RecordError> pinpoint(List<RecordError> faults) {
        List<RecordError> found = new ArrayList<>();
        faults.stream()
                .collect(Collectors.groupingBy(RecordError::file, LinkedHashMap::new, Collectors.toList()))
                .forEach((file, own) -> found.addAll(pinpoint(file, own)));
        return found;
    }

    private List<RecordError> pinpoint(int file, List<RecordError> faults) {
        List<RecordError> found = new ArrayList<>();
        try (CsvFile records = new CsvFile(pass, file, syntax)) {
            CsvRecord record = records.next();
            for (RecordError fault : faults) {
                while (fault.spot() == null && record != null && record.line() < fault.line()) {
                    record = records.next();
                }
                if (fault.spot() != null || record == null || fault.row() == 0) {
                    found.add(fault);
                } else {
                    int source = fault.field() == 0 ? 0 : Math.max(0, records.sources()[fault.field() - 1]);
                    found.add(fault.at(new RecordError.Spot(record.character(source), record.excerpt())));
                }
            }
            return found;
        } catch (IOException alreadyReported) {
            return faults;
        }
    }
}
