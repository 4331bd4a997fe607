package dev.firn.persistence.load.read;

import dev.firn.persistence.foreign.ForeignScalar;
import dev.firn.persistence.foreign.ForeignType;
import dev.firn.persistence.table.ParquetFooter;
import dev.firn.persistence.thread.CancellableInput;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/**
 * The columns of a Parquet file, exactly. DuckDB renames a field that differs from its neighbour only in case, and reads a
 * decimal of over 38 digits as a double. For such a file it is given a copy whose footer has neither: see {@link #copyTo}.
 */
final class ParquetSchema {
    /** A column of the file. */
    record Column(String name, ForeignType type) {}

    private static final String INT96 = "STRUCT(date DATE, \"time\" TIME_NS)";
    private static final Pattern NAME = Pattern.compile("\"((?:[^\"]|\"\")*+)\" |([^ ]+) ");
    private static final Pattern SCALAR =
            Pattern.compile("DECIMAL\\(\\d+,\\d+\\)|GEOMETRY\\('(?:[^']|'')*+'\\)|[^,)\\[]+");

    private final ParquetFooter footer;
    private final List<SchemaElement> readable;
    private final Map<String, String> trueNames = new HashMap<>();

    /** The fields that DuckDB gives a type without parts, in order. */
    private final List<SchemaElement> leaves = new ArrayList<>();

    ParquetSchema(Path file) throws IOException {
        footer = ParquetFooter.read(file);
        readable = Lists.map(fields(), SchemaElement::deepCopy);
        try {
            visit(0, true);
        } catch (IndexOutOfBoundsException e) {
            throw new IOException("The schema has fewer fields than it counts", e);
        }
    }

    /** Makes a field and those inside it readable, and gives the place after them. */
    private int visit(int place, boolean listed) {
        SchemaElement field = fields().get(place);
        boolean leaf = field.getNum_children() == 0
                || (field.isSetLogicalType() && field.getLogicalType().isSetVARIANT());
        if (leaf && listed) {
            leaves.add(field);
        }
        if (isWideDecimal(field)) {
            SchemaElement bytes = readable.get(place);
            bytes.unsetLogicalType();
            bytes.unsetConverted_type();
            bytes.unsetPrecision();
            bytes.unsetScale();
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        int next = place + 1;
        for (int child = 0; child < field.getNum_children(); child++) {
            SchemaElement member = readable.get(next);
            if (!names.add(member.getName())) {
                String unique = "firn renamed " + next;
                trueNames.put(unique, member.getName());
                member.setName(unique);
            }
            next = visit(next, listed && !leaf);
        }
        return next;
    }

    private static boolean isWideDecimal(SchemaElement field) {
        return decimal(field)
                .filter(type -> type.getPrecision() > SqlType.MAX_DIGITS)
                .isPresent();
    }

    private static Optional<DecimalType> decimal(SchemaElement field) {
        if (field.isSetLogicalType() && field.getLogicalType().isSetDECIMAL()) {
            return Optional.of(field.getLogicalType().getDECIMAL());
        }
        return field.getConverted_type() == ConvertedType.DECIMAL
                ? Optional.of(new DecimalType(field.getScale(), field.getPrecision()))
                : Optional.empty();
    }

    /** Equal for files that can be read together. */
    List<SchemaElement> fields() {
        return footer.metadata().getSchema();
    }

    boolean needsCopy() {
        return !readable.equals(fields());
    }

    void copyTo(Path file, Path copy) throws IOException {
        try (FileChannel out = FileChannel.open(copy, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            CancellableInput.copy(file, Channels.newOutputStream(out));
            ParquetFooter.write(
                    footer.metadata().deepCopy().setSchema(readable),
                    out.truncate(footer.start()).position(footer.start()));
        }
    }

    /** From each column's name and type as DuckDB describes them, which settles how lists and maps nest. */
    List<Column> columns(List<String> names, List<String> types) {
        Deque<SchemaElement> unread = new ArrayDeque<>(leaves);
        return Lists.zip(names, types, (name, type) -> new Column(trueName(name), new TypeText(type, unread).read()));
    }

    private String trueName(String name) {
        return trueNames.getOrDefault(name, name);
    }

    /** Reads a type such as {@code STRUCT(a BIGINT, "b c" MAP(VARCHAR, DATE[]))}. */
    private final class TypeText {
        private final String text;
        private final Deque<SchemaElement> unread;
        private int at;

        TypeText(String text, Deque<SchemaElement> unread) {
            this.text = text;
            this.unread = unread;
        }

        ForeignType read() {
            ForeignType type = element();
            while (take("[]")) {
                type = new ForeignType.ListOf(type);
            }
            return type;
        }

        private ForeignType element() {
            if (unread.getFirst().getType() == Type.INT96 && take(INT96)) {
                unread.removeFirst();
                return ForeignScalar.dateAndTime();
            }
            if (take("STRUCT(")) {
                List<String> names = new ArrayList<>();
                List<ForeignType> members = new ArrayList<>();
                do {
                    Matcher name = match(NAME);
                    names.add(trueName(
                            name.group(1) == null
                                    ? name.group(2)
                                    : name.group(1).replace("\"\"", "\"")));
                    members.add(read());
                } while (take(", "));
                take(")");
                return new ForeignType.StructOf(names, members);
            }
            if (take("MAP(")) {
                ForeignType key = read();
                take(", ");
                ForeignType entry = read();
                take(")");
                return new ForeignType.MapOf(key, entry);
            }
            String name = match(SCALAR).group();
            SchemaElement leaf = unread.removeFirst();
            return isWideDecimal(leaf)
                    ? ForeignScalar.wideDecimal(decimal(leaf).orElseThrow().getScale())
                    : ForeignScalar.named(name);
        }

        private Matcher match(Pattern pattern) {
            Matcher found = pattern.matcher(text).region(at, text.length());
            if (!found.lookingAt()) {
                throw new IllegalStateException("an unknown form of type: " + text);
            }
            at = found.end();
            return found;
        }

        private boolean take(String wanted) {
            boolean found = text.startsWith(wanted, at);
            at += found ? wanted.length() : 0;
            return found;
        }
    }
}
