package dev.firn.runtime.statement.load;

import dev.firn.persistence.load.copy.UnloadOutbox;
import dev.firn.persistence.load.format.CopyOptions;
import dev.firn.persistence.load.format.FileFormat;
import dev.firn.persistence.load.format.FormatOptions;
import dev.firn.persistence.load.stage.StageLocation;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.store.S3Url;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.syntax.Location;
import dev.firn.planner.syntax.Option;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.OperationContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A location in a statement, with the defaults of its stage. The folder is an internal stage's, within the store. */
record ResolvedLocation(StageLocation location, @Nullable Path folder, Definition.Stage stage, Position position) {
    private static final Definition.Stage NO_DEFAULTS = new Definition.Stage(null, Map.of(), Map.of());

    static ResolvedLocation of(Engine engine, OperationContext context, Location location) {
        if (location.kind() == Location.Kind.STAGE) {
            CatalogObject object = context.names().require(ObjectKind.STAGE, Objects.requireNonNull(location.name()));
            context.names().check(Privilege.READ, object, location.position());
            Definition.Stage stage = (Definition.Stage) object.definition();
            return stage.url() != null
                    ? new ResolvedLocation(
                            external(engine, context, stage.url()).under(location.path()),
                            null,
                            stage,
                            location.position())
                    : internal(
                            engine,
                            context,
                            new StageFolders(engine).of(context, object),
                            object.name().toLowerCase(Locale.ROOT) + "/",
                            stage,
                            location);
        }
        return switch (location.kind()) {
            case TABLE -> {
                CatalogObject table = context.names().writable(Objects.requireNonNull(location.name()));
                context.names().check(Privilege.OWNERSHIP, table, location.position());
                yield internal(
                        engine, context, engine.store().folder(table.id()).resolve("stage"), "", NO_DEFAULTS, location);
            }
            case USER -> internal(engine, context, new StageFolders(engine).ofUser(context), "", NO_DEFAULTS, location);
            default -> {
                context.view().checkHostFiles(location.position());
                StageLocation found =
                        FileOptions.at(location.position(), () -> external(engine, context, location.path()));
                yield new ResolvedLocation(found, null, NO_DEFAULTS, location.position());
            }
        };
    }

    private static ResolvedLocation internal(
            Engine engine,
            OperationContext context,
            Path folder,
            String label,
            Definition.Stage stage,
            Location location) {
        return new ResolvedLocation(
                new StageFolders(engine).stage(context, folder, label).under(location.path()),
                engine.deployment().root().relativize(folder),
                stage,
                location.position());
    }

    /** A path within this location, in a form that can be stored and survives a rename. */
    UnloadOutbox.Destination destination(StageLocation part) {
        return new UnloadOutbox.Destination(
                folder != null, folder == null ? part.label() : folder.toString(), part.prefix());
    }

    /** It checks no privilege: the statement that chose the destination had them. */
    static StageLocation locate(Engine engine, OperationContext context, UnloadOutbox.Destination destination) {
        StageLocation root = destination.internal()
                ? new StageFolders(engine)
                        .stage(context, engine.deployment().root().resolve(destination.root()), "")
                : external(engine, context, destination.root());
        return root.plus(destination.base());
    }

    static StageLocation external(Engine engine, OperationContext context, String url) {
        return S3Url.isOne(url)
                ? engine.deployment().externalStage(S3Url.parse(url), () -> new StageFolders(engine).downloads(context))
                : StageLocation.external(url, folder -> engine.localFiles().check(folder, url));
    }

    /** The statement's FILE_FORMAT, which replaces the stage's whole. */
    FileFormat format(OperationContext context, List<Option> options) {
        Map<String, List<String>> format = Option.find(options, FileOptions.FILE_FORMAT)
                .map(option -> FileOptions.format(context, option))
                .orElse(stage.format());
        return FileOptions.resolve(context, format, position);
    }

    /** The files that FILES names, or else those that match PATTERN. */
    List<StagedFile> files(FormatOptions options) {
        if (!options.given(CopyOptions.FILES)) {
            return FileOptions.at(
                    position,
                    () -> location.list(options.given(CopyOptions.PATTERN) ? options.text(CopyOptions.PATTERN) : null));
        }
        return options.list(CopyOptions.FILES).stream()
                .map(name -> location.under(name)
                        .exact()
                        .orElseThrow(() -> new SqlException(
                                ErrorCode.NOT_FOUND,
                                "Remote file '" + location.under(name)
                                        + "' was not found. LIST shows the files of a stage.",
                                position)))
                .distinct()
                .toList();
    }

    /** About how many rows files hold, to choose where work on them runs. */
    static long estimatedRows(List<StagedFile> files) {
        return files.stream().mapToLong(StagedFile::size).sum() / 10;
    }
}
