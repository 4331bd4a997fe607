package dev.firn.runtime.statement.load;

import static java.util.Objects.requireNonNull;

import dev.firn.persistence.load.copy.UnloadOutbox;
import dev.firn.persistence.load.stage.Downloads;
import dev.firn.persistence.load.stage.StageLocation;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.persistence.store.S3Url;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.Privilege;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.Position;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.planner.syntax.Location;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.OperationContext;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the files of stages for one statement. A table's stage is inside the table's folder, and goes with it. */
record StageFolders(Engine engine, OperationContext context) {
    private static final Logger LOG = LoggerFactory.getLogger(StageFolders.class);
    private static final String TEMPORARY = "temporary-";

    /** No catalog lists another session's temporary stages, so only age shows that one is abandoned. */
    private static final Duration TEMPORARY_LIFE = Duration.ofDays(7);

    private static final Definition.Stage NO_DEFAULTS = new Definition.Stage(null, Map.of(), Map.of());

    /** Finds a statement's location, if the role may read it. */
    ResolvedLocation resolve(Location location) {
        Position position = location.position();
        return switch (location.kind()) {
            case STAGE -> {
                CatalogObject object = context.names().require(ObjectKind.STAGE, requireNonNull(location.name()));
                context.names().check(Privilege.READ, object, position);
                Definition.Stage stage = (Definition.Stage) object.definition();
                yield stage.url() != null
                        ? new ResolvedLocation(external(stage.url()).under(location.path()), null, stage, position)
                        : internal(of(object), object.name().toLowerCase(Locale.ROOT) + "/", stage, location);
            }
            case TABLE -> {
                CatalogObject table = context.names().writable(requireNonNull(location.name()));
                context.names().check(Privilege.OWNERSHIP, table, position);
                yield internal(engine.store().folder(table.id()).resolve("stage"), "", NO_DEFAULTS, location);
            }
            case USER -> internal(ofUser(), "", NO_DEFAULTS, location);
            default -> {
                context.view().checkHostFiles(position);
                StageLocation found = FileOptions.at(position, () -> external(location.path()));
                yield new ResolvedLocation(found, null, NO_DEFAULTS, position);
            }
        };
    }

    private ResolvedLocation internal(Path folder, String label, Definition.Stage stage, Location location) {
        Path inStore = engine.deployment().root().relativize(folder);
        return new ResolvedLocation(stage(folder, label).under(location.path()), inStore, stage, location.position());
    }

    /** It checks no privilege: the statement that chose the destination had them. */
    StageLocation locate(UnloadOutbox.Destination destination) {
        String root = destination.root();
        return (destination.internal() ? stage(engine.deployment().root().resolve(root), "") : external(root))
                .plus(destination.base());
    }

    StageLocation external(String url) {
        return S3Url.isOne(url)
                ? engine.deployment().externalStage(S3Url.parse(url), this::downloads)
                : StageLocation.external(url, folder -> engine.localFiles().check(folder, url));
    }

    private Path root() {
        return engine.deployment().root().resolve("stages");
    }

    private StageLocation stage(Path folder, String label) {
        return engine.deployment().internalStage(folder, label, this::downloads);
    }

    /** For the local copies of staged objects, which last as long as the statement. */
    private Downloads downloads() {
        Downloads downloads = new Downloads(engine.deployment().local().resolve("scratch"));
        context.resources().atEnd(downloads::close);
        return downloads;
    }

    Path of(CatalogObject stage) {
        return root().resolve((context.session().temporaries().holds(stage.id()) ? TEMPORARY : "") + stage.id());
    }

    private Path ofUser() {
        CatalogObject user = context.session()
                .identity()
                .userIn(context.catalog())
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_STATEMENT,
                        "No user runs this statement, so there is no stage @~. Use a named stage."));
        return root().resolve(user.id());
    }

    /** Deletes the files of stages that were replaced, or dropped with their schema. */
    void sweep() {
        try {
            // A folder is made only once its stage is published, so the catalog is read after the listing.
            List<Path> folders = Lists.map(engine.deployment().store().list(root()), root()::resolve);
            Catalog catalog = engine.node().catalogs().current();
            for (Path folder : folders) {
                if (isAbandoned(catalog, folder)) {
                    drop(folder);
                }
            }
        } catch (IOException e) {
            LOG.warn("The folders of dropped stages were not swept", e);
        }
    }

    private boolean isAbandoned(Catalog catalog, Path folder) {
        String name = folder.getFileName().toString();
        if (name.startsWith(TEMPORARY)) {
            return !context.session().temporaries().holds(name.substring(TEMPORARY.length()))
                    && stage(folder, "").list(null).stream()
                            .map(StagedFile::modified)
                            .max(Instant::compareTo)
                            .filter(latest -> latest.isBefore(Instant.now().minus(TEMPORARY_LIFE)))
                            .isPresent();
        }
        return name.matches("\\p{XDigit}{32}")
                && catalog.byId(name).isEmpty()
                && catalog.dropped(name).isEmpty();
    }

    void drop(Path folder) {
        try {
            engine.deployment().store().drop(folder);
        } catch (IOException e) {
            LOG.warn("The folder {} was not deleted", folder, e);
        }
    }
}
