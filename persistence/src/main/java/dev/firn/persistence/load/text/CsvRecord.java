package dev.firn.persistence.load.text;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One record of a delimited file. It points into the reader's buffer, and is good until the next is read. */
public final class CsvRecord {
    /** What can be wrong with a record's spelling. */
    public enum Flaw {
        UNCLOSED_QUOTE,
        TEXT_AFTER_QUOTE,
        INVALID_CHARACTERS,
        /** Reading cannot go on after it. */
        TOO_LONG
    }

    static final int ENCLOSED = 1;
    static final int ESCAPED = 2;
    private static final int SLOTS = 3;

    private final CsvScanner scanner;
    private int[] fields = new int[32 * SLOTS];
    private int size;

    byte[] bytes = new byte[0];
    int start;
    int end;
    long line;
    int innerLines;
    boolean irregular;
    boolean trimmed;

    private @Nullable Flaw flaw;
    private int flawedField;

    CsvRecord(CsvScanner scanner) {
        this.scanner = scanner;
    }

    void begin(byte[] buffer, int at, long atLine) {
        bytes = buffer;
        start = at;
        end = at;
        line = atLine;
        size = 0;
        innerLines = 0;
        irregular = false;
        trimmed = false;
        flaw = null;
    }

    void add(int from, int to, int marks) {
        if (size * SLOTS == fields.length) {
            fields = Arrays.copyOf(fields, 2 * fields.length);
        }
        fields[size * SLOTS] = from;
        fields[size * SLOTS + 1] = to;
        fields[size++ * SLOTS + 2] = marks;
    }

    void markFlawed(Flaw found, int field) {
        if (flaw == null || found == Flaw.TOO_LONG) {
            flaw = found;
            flawedField = field;
        }
    }

    public int size() {
        return size;
    }

    /** The line on which the record starts, from 1. */
    public long line() {
        return line;
    }

    public int length() {
        return end - start;
    }

    public boolean spansLines() {
        return innerLines > 0;
    }

    /** Whether it follows RFC 4180, apart from escapes inside quotes, so that every CSV reader reads it alike. */
    public boolean regular() {
        return !irregular && !trimmed && flaw == null;
    }

    /** Whether spaces around a field were left out. */
    public boolean trimmed() {
        return trimmed;
    }

    public @Nullable Flaw flaw() {
        return flaw;
    }

    public int flawedField() {
        return flawedField;
    }

    public boolean blank() {
        return size == 1 && empty(0) && !enclosed(0);
    }

    public boolean empty(int field) {
        return from(field) == to(field);
    }

    public boolean enclosed(int field) {
        return (fields[field * SLOTS + 2] & ENCLOSED) != 0;
    }

    public boolean escaped(int field) {
        return (fields[field * SLOTS + 2] & ESCAPED) != 0;
    }

    int from(int field) {
        return fields[field * SLOTS];
    }

    int to(int field) {
        return fields[field * SLOTS + 1];
    }

    /** Whether the field is spelled exactly so, before escapes are taken out. */
    public boolean spelled(int field, byte[] text) {
        return to(field) - from(field) == text.length
                && Arrays.equals(bytes, from(field), to(field), text, 0, text.length);
    }

    public String text(int field) {
        return escaped(field)
                ? new String(scanner.unescape(from(field), to(field), enclosed(field)), StandardCharsets.UTF_8)
                : new String(bytes, from(field), to(field) - from(field), StandardCharsets.UTF_8);
    }

    public List<String> texts() {
        return IntStream.range(0, size).mapToObj(this::text).toList();
    }

    /** The place of a field's first character in the record, from 1. */
    public int character(int field) {
        int at = field < size ? from(field) - (enclosed(field) ? 1 : 0) : end;
        return new String(bytes, start, at - start, StandardCharsets.UTF_8).length() + 1;
    }

    /** The start of the record as it stands in the file. */
    public String excerpt() {
        return new String(bytes, start, Math.min(length(), 2000), StandardCharsets.UTF_8);
    }
}
