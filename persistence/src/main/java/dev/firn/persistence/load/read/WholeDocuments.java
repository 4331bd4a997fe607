package dev.firn.persistence.load.read;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.text.CanonicalLines;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;

/** JSON files whose documents are made canonical in one pass over their bytes, so that the executor only stores them. */
final class WholeDocuments {
    private static final byte[] LIKELY_START = {'\n', '{'};
    private static final ThreadFactory HELPERS = Threads.named("firn-json");

    /** @param complete whether it holds every document of its part */
    private record Copy(int file, Path path, boolean complete, long documents, int longestLine) {}

    private final ReadPass reading;
    private final FormatOptions options;
    private final List<Copy> copies = new ArrayList<>();

    WholeDocuments(ReadPass reading) {
        this.reading = reading;
        this.options = reading.format().options();
    }

    /** Says whether it took the file, and then tells the listener its count. */
    boolean add(int file) throws IOException {
        if (reading.numbered() || !options.flag(FileFormat.MULTI_LINE)) {
            return false;
        }
        List<TextPart> parts =
                options.flag(FileFormat.STRIP_OUTER_ARRAY) ? List.of() : TextPart.cut(reading, file, LIKELY_START);
        // A cut inside a document leaves the part before it incomplete.
        return (parts.size() > 1 && add(file, parts)) || add(file, List.of(TextPart.whole(reading, file)));
    }

    private boolean add(int file, List<TextPart> parts) throws IOException {
        List<Copy> made = copyAtOnce(parts);
        if (made.stream().allMatch(Copy::complete)) {
            copies.addAll(made);
            reading.listener()
                    .counted(file, made.stream().mapToLong(Copy::documents).sum());
            return true;
        }
        for (Copy copy : made) {
            Files.delete(copy.path());
        }
        return false;
    }

    private List<Copy> copyAtOnce(List<TextPart> parts) throws IOException {
        List<FutureTask<Copy>> tasks = Lists.map(parts, part -> {
            Path path = reading.newScratchFile();
            return new FutureTask<>(() -> copy(part, path));
        });
        List<Thread> helpers = Lists.map(tasks.subList(1, tasks.size()), HELPERS::newThread);
        helpers.forEach(Thread::start);
        tasks.get(0).run();
        // Even after a failure: none may write to the scratch folder once the statement has ended.
        helpers.forEach(Uninterruptibles::joinUninterruptibly);
        List<Copy> made = new ArrayList<>();
        for (FutureTask<Copy> task : tasks) {
            try {
                made.add(Uninterruptibles.getUninterruptibly(task));
            } catch (ExecutionException e) {
                Throwable cause = Objects.requireNonNull(e.getCause());
                Throwables.throwIfInstanceOf(cause, IOException.class);
                Throwables.throwIfUnchecked(cause);
                throw new IllegalStateException(e);
            }
        }
        return made;
    }

    private Copy copy(TextPart part, Path path) throws IOException {
        try (CanonicalLines lines = new CanonicalLines(part.open());
                OutputStream out = Files.newOutputStream(path)) {
            boolean complete = lines.copyTo(out, options.flag(FileFormat.STRIP_OUTER_ARRAY));
            return new Copy(part.file(), path, complete, lines.documents(), lines.longestLine());
        }
    }

    /** Canonical JSON holds no control character, so one can pass for the delimiter. */
    Optional<Records> records() {
        int longestLine = copies.stream().mapToInt(Copy::longestLine).max().orElse(0);
        String from =
                "read_csv(" + Lists.map(copies, copy -> Sql.path(copy.path().toString()))
                        + ", columns = {c: 'VARCHAR'}, delim = '\u0001', quote = '', escape = '', new_line = '\\n', compression = 'none', "
                        + PlainCopy.commonOptions(longestLine) + ")";
        List<String> values =
                List.of(ReadPass.fileNumber(Lists.map(copies, Copy::file)), "NULL::BIGINT", "NULL::BIGINT", "c");
        return copies.isEmpty()
                ? Optional.empty()
                : Optional.of(Records.select(values, from, List.of(SqlType.VARIANT)));
    }
}
