package dev.firn.persistence.load.read;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.text.JsonTranscoder;
import dev.firn.persistence.thread.Threads;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.print.Printer;
import dev.firn.planner.print.Sql;
import dev.firn.planner.type.SqlType;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The fast path for JSON. One pass over a file's bytes, on every core if it can be cut, rewrites it as delimited lines for
 * DuckDB. It takes only files without faults; {@link JsonFiles} parses the others.
 */
final class JsonFastPath {
    private static final byte[] LIKELY_START = {'\n', '{'};
    private static final ThreadFactory HELPERS = Threads.named("firn-json");

    /** @param complete whether it holds every document of its part */
    private record Copy(int file, Path path, boolean complete, long documents, int longestLine) {}

    private final ReadPass pass;
    private final FormatOptions options;
    private final JsonTranscoder.@Nullable Fields fields;
    private final List<Copy> copies = new ArrayList<>();

    /** @param strings what a string becomes under TRIM_SPACE and NULL_IF, if either is set */
    JsonFastPath(ReadPass pass, Optional<Function<String, @Nullable String>> strings) {
        this.pass = pass;
        options = pass.format().options();
        fields = pass.selection() instanceof FieldSelection.ByName named
                ? new JsonTranscoder.Fields(
                        named.width(),
                        named::place,
                        place -> !named.columns().get(place).type().holdsJson(),
                        strings)
                : null;
    }

    /** Says whether it took the file, and then tells the listener its count. */
    boolean add(int file) throws IOException {
        List<TextPart> parts =
                options.flag(FileFormat.STRIP_OUTER_ARRAY) ? List.of() : TextPart.cut(pass, file, LIKELY_START);
        // A cut inside a document leaves the part before it incomplete.
        return (parts.size() > 1 && add(file, parts)) || add(file, List.of(TextPart.whole(pass, file)));
    }

    private boolean add(int file, List<TextPart> parts) throws IOException {
        List<Copy> made = copyAtOnce(parts);
        if (made.stream().allMatch(Copy::complete)) {
            copies.addAll(made);
            pass.listener().counted(file, Lists.sum(made, Copy::documents));
            return true;
        }
        for (Copy copy : made) {
            Files.delete(copy.path());
        }
        return false;
    }

    private List<Copy> copyAtOnce(List<TextPart> parts) throws IOException {
        List<FutureTask<Copy>> tasks = Lists.map(parts, part -> {
            Path path = pass.newScratchFile();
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
        try (JsonTranscoder lines = new JsonTranscoder(part.open(), fields, options.flag(FileFormat.MULTI_LINE));
                OutputStream out = Files.newOutputStream(path)) {
            boolean complete = lines.copyTo(out, options.flag(FileFormat.STRIP_OUTER_ARRAY));
            return new Copy(part.file(), path, complete, lines.documents(), lines.longestLine());
        }
    }

    /** The records of the files that it took, if any. */
    Optional<Records> records() {
        if (copies.isEmpty()) {
            return Optional.empty();
        }
        List<SqlType> types =
                fields == null ? List.of(SqlType.VARIANT) : Collections.nCopies(fields.count(), SqlType.TEXT);
        List<String> names = Printer.names(types.size());
        List<String> columns = fields == null ? names : Lists.concat(List.of("f0"), names);
        String from = "read_csv("
                + Lists.map(copies, copy -> Sql.path(copy.path().toString()))
                + ", columns = {" + Lists.join(", ", columns, name -> name + ": 'VARCHAR'")
                + "}, delim = '" + JsonTranscoder.DELIMITER + "', quote = '"
                + (fields == null ? "" : JsonTranscoder.QUOTE)
                + "', escape = '', new_line = '\\n', compression = 'none', "
                + PlainCopy.commonOptions(
                        copies.stream().mapToInt(Copy::longestLine).max().orElseThrow()) + ")";
        List<String> locators =
                List.of(ReadPass.fileNumber(Lists.map(copies, Copy::file)), "NULL::BIGINT", "NULL::BIGINT");
        return Optional.of(Records.select(
                Lists.concat(locators, Lists.map(names, name -> "j." + name)), from + " AS j", types));
    }
}
