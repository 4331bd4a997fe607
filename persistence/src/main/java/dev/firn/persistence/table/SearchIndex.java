package dev.firn.persistence.table;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import com.google.common.hash.Hashing;
import dev.firn.persistence.executor.Workspace;
import dev.firn.persistence.manifest.DataFile;
import dev.firn.persistence.manifest.RowSet;
import dev.firn.persistence.manifest.Slice;
import dev.firn.planner.plan.Plan;
import dev.firn.planner.plan.SortKey;
import dev.firn.planner.plan.Source;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.Field;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** For one column of one data file, a Bloom filter of the values in each row group. */
record SearchIndex(List<Group> groups) {
    private static final int FORMAT = 1;

    /** About two bytes for each distinct value, and one row group in a thousand read in vain. */
    private static final double FALSE_POSITIVES = 0.001;

    private static final Funnel<CharSequence> TEXT = Funnels.stringFunnel(StandardCharsets.UTF_8);

    /** The rows from one position to another, both included. */
    record Group(long first, long last, long rows, BloomFilter<CharSequence> values) {
        boolean mayHold(Object value) {
            return values.mightContain(key(first, value));
        }
    }

    /**
     * Equal values of one kind have one key, whatever their precision, scale or stored width. It differs between groups,
     * so that a value with an unlucky hash is not unlucky in all of them.
     */
    private static String key(long group, Object value) {
        return group + ":" + (value instanceof BigDecimal number ? number.stripTrailingZeros() : value);
    }

    static SearchIndex build(Workspace workspace, TableStore store, String table, Slice slice, Field field) {
        DataFile file = (DataFile) slice.fragment();
        RowSet all = RowSet.of(table, List.of(Slice.of(file, slice.positions())));
        Source source = workspace.attach(store.source(workspace, all, new ReadCounter()));
        Plan.Scan scan = Plan.Scan.of(source, List.of(field)).with(Plan.Scan.POSITION, "position");
        Builder builder = new Builder(groupSizes(workspace, store.folder(table).resolve(file.name())));
        workspace.forEachRow(
                new Plan.Sort(scan, List.of(SortKey.ascending(scan.column(Plan.Scan.POSITION))), 0, null),
                row -> builder.add(((BigDecimal) Objects.requireNonNull(row.get(1))).longValueExact(), row.get(0)));
        if (!builder.sizes.isEmpty()) {
            throw new IllegalStateException(file.name() + " has fewer rows than its row groups count");
        }
        return new SearchIndex(builder.groups);
    }

    private static Deque<Long> groupSizes(Workspace workspace, Path file) {
        workspace.borrow(List.of(file));
        return workspace
                .duckDb()
                .query(
                        "SELECT DISTINCT row_group_id, row_group_num_rows FROM parquet_metadata("
                                + Sql.path(file.toString()) + ") ORDER BY 1",
                        result -> {
                            Deque<Long> sizes = new ArrayDeque<>();
                            while (result.next()) {
                                sizes.add(result.getLong(2));
                            }
                            return sizes;
                        });
    }

    private static final class Builder {
        private final Deque<Long> sizes;
        private final List<Group> groups = new ArrayList<>();
        private final Set<Object> values = new HashSet<>();
        private long first;
        private long rows;

        Builder(Deque<Long> sizes) {
            this.sizes = sizes;
        }

        void add(long position, @Nullable Object value) {
            first = rows++ == 0 ? position : first;
            if (value != null) {
                values.add(value);
            }
            if (rows == sizes.getFirst()) {
                BloomFilter<CharSequence> filter =
                        BloomFilter.create(TEXT, Math.max(64, values.size()), FALSE_POSITIVES);
                values.forEach(distinct -> filter.put(key(first, distinct)));
                groups.add(new Group(first, position, sizes.removeFirst(), filter));
                values.clear();
                rows = 0;
            }
        }
    }

    byte[] encode() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(FORMAT);
        out.writeInt(groups.size());
        for (Group group : groups) {
            out.writeLong(group.first());
            out.writeLong(group.last());
            out.writeLong(group.rows());
            group.values().writeTo(out);
        }
        out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
        return bytes.toByteArray();
    }

    /** Nothing if the bytes are damaged or of another format: a wrong filter would hide rows, and a missing one is rebuilt. */
    static Optional<SearchIndex> decode(byte[] bytes) throws IOException {
        int end = bytes.length - Integer.BYTES;
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        if (end < 0 || ByteBuffer.wrap(bytes).getInt(end) != checksum(bytes, end) || in.readInt() != FORMAT) {
            return Optional.empty();
        }
        List<Group> groups = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            groups.add(new Group(in.readLong(), in.readLong(), in.readLong(), BloomFilter.readFrom(in, TEXT)));
        }
        return Optional.of(new SearchIndex(groups));
    }

    private static int checksum(byte[] bytes, int length) {
        return Hashing.crc32c().hashBytes(bytes, 0, length).asInt();
    }
}
