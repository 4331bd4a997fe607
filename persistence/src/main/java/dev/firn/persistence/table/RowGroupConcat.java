package dev.firn.persistence.table;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.firn.planner.plan.Lists;
import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/** Joins Parquet files into one by copying their row groups as they are, at a fraction of the cost of encoding them. */
final class RowGroupConcat {
    private static final byte[] MAGIC = ParquetFooter.MAGIC;

    /** @param end where its row groups and Bloom filters end, and its footer begins */
    private record Piece(Path path, long end, FileMetaData footer) {}

    private final List<Piece> pieces = new ArrayList<>();

    RowGroupConcat(List<Path> files) throws IOException {
        for (Path path : files) {
            ParquetFooter footer = ParquetFooter.read(path);
            pieces.add(new Piece(path, footer.start(), footer.metadata()));
        }
    }

    /** Whether the files have the same columns, in the same order. */
    boolean fits() {
        return pieces.stream().map(piece -> piece.footer.getSchema()).distinct().count() == 1;
    }

    long rows() {
        return Lists.sum(pieces, piece -> piece.footer.getNum_rows());
    }

    long rowGroups() {
        return Lists.sum(pieces, piece -> piece.footer.getRow_groupsSize());
    }

    /** Gives the size of the new file. */
    long writeTo(Path target) throws IOException {
        try (FileChannel out = FileChannel.open(target, CREATE_NEW, WRITE)) {
            Channels.newOutputStream(out).write(MAGIC);
            List<RowGroup> groups = new ArrayList<>();
            for (Piece piece : pieces) {
                long shift = out.position() - MAGIC.length;
                piece.footer.getRow_groups().forEach(group -> groups.add(moved(group, shift)));
                copy(piece, out);
            }
            ParquetFooter.write(
                    pieces.get(0).footer.deepCopy().setNum_rows(rows()).setRow_groups(groups), out);
            return out.position();
        }
    }

    private static void copy(Piece piece, FileChannel out) throws IOException {
        try (FileChannel in = FileChannel.open(piece.path)) {
            for (long at = MAGIC.length; at < piece.end; ) {
                long copied = in.transferTo(at, piece.end - at, out);
                if (copied == 0) {
                    throw new EOFException(piece.path.toString());
                }
                at += copied;
            }
        }
    }

    private static RowGroup moved(RowGroup original, long shift) {
        RowGroup group = original.deepCopy();
        // Both are optional, and would be stale.
        group.unsetFile_offset();
        group.unsetOrdinal();
        group.getColumns().forEach(chunk -> move(chunk, shift));
        return group;
    }

    private static void move(ColumnChunk chunk, long shift) {
        // A page index has offsets inside it. Readers do without one.
        chunk.unsetOffset_index_offset();
        chunk.unsetOffset_index_length();
        chunk.unsetColumn_index_offset();
        chunk.unsetColumn_index_length();
        chunk.setFile_offset(0);
        ColumnMetaData column = chunk.getMeta_data();
        column.setData_page_offset(column.getData_page_offset() + shift);
        if (column.isSetDictionary_page_offset()) {
            column.setDictionary_page_offset(column.getDictionary_page_offset() + shift);
        }
        if (column.isSetBloom_filter_offset()) {
            column.setBloom_filter_offset(column.getBloom_filter_offset() + shift);
        }
    }
}
