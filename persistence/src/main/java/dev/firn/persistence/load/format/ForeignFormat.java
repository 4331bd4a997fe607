package dev.firn.persistence.load.format;

import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Kinds of file that Firn does not read, but that users mistake for ones it does. Each signature checks more than the
 * leading letters, which a text file could also start with.
 */
public enum ForeignFormat {
    AVRO("an Avro file", "Convert it to Parquet or JSON", "Obj\\x01.*(\\x16avro\\.schema|\\x14avro\\.codec|\\x00)"),
    ORC("an ORC file", "Convert it to Parquet", "ORC.{0,2}(?=[\\x00-\\x1f]).*\\x00"),
    ODS(
            "an OpenDocument workbook (ods)",
            "Save the sheet as CSV",
            "PK\\x03\\x04.*application/vnd\\.oasis\\.opendocument\\.spreadsheet"),
    XLSX(
            "an Excel workbook (xlsx)",
            "Save the sheet as CSV",
            "PK\\x03\\x04(?!.*(word|ppt)/).*\\x00(xl/|docProps/|\\[Content_Types]\\.xml)"),
    XLS(
            "an Excel workbook (xls) or another Office file",
            "Save the sheet as CSV",
            "\\xd0\\xcf\\x11\\xe0\\xa1\\xb1\\x1a\\xe1"),
    ZIP("a zip archive or a workbook", "Unpack the archive, or save the sheet as CSV", "PK\\x03\\x04.\\x00");

    /** How much of a file's start {@link #of} needs. */
    public static final int START_BYTES = 4096;

    private final String kind;
    private final String remedy;
    private final Pattern signature;

    ForeignFormat(String kind, String remedy, String signature) {
        this.kind = kind;
        this.remedy = remedy;
        this.signature = Pattern.compile(signature, Pattern.DOTALL);
    }

    /** Takes decompressed bytes, since PUT compresses such files like any other. */
    public static Optional<ForeignFormat> of(byte[] start) {
        String bytes = new String(start, StandardCharsets.ISO_8859_1);
        return Stream.of(values())
                .filter(format -> format.signature.matcher(bytes).lookingAt())
                .findFirst();
    }

    public String advice() {
        return "This is " + kind + ", which Firn does not read. " + remedy + ".";
    }
}
