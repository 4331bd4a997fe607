package dev.firn.runtime.statement.load;

import dev.firn.persistence.load.stage.Downloads;
import dev.firn.persistence.load.stage.StageLocation;
import dev.firn.persistence.load.stage.StagedFile;
import dev.firn.planner.catalog.Catalog;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import dev.firn.runtime.node.Engine;
import dev.firn.runtime.session.OperationContext;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where internal stages keep their files. A table's stage is inside the table's folder, and goes with it. */
record StageFolders(Engine engine) {
    private static final Logger LOG = LoggerFactory.getLogger(StageFolders.class);
    private static final String TEMPORARY = "temporary-";

    /** No catalog lists another session's temporary stages, so only age shows that one is abandoned. */
    private static final Duration TEMPORARY_LIFE = Duration.ofDays(7);

    private Path root(OperationContext context) {
        return engine.deployment().root().resolve("stages");
    }

    StageLocation stage(OperationContext context, Path folder, String label) {
        return engine.deployment().internalStage(folder, label, () -> downloads(context));
    }

    /** For the local copies of staged objects, which last as long as the statement. */
    Downloads downloads(OperationContext context) {
        Downloads downloads = new Downloads(engine.deployment().local().resolve("scratch"));
        context.resources().atEnd(downloads::close);
        return downloads;
    }

    Path of(OperationContext context, CatalogObject stage) {
        return root(context).resolve((context.session().temporaries().holds(stage.id()) ? TEMPORARY : "") + stage.id());
    }

    Path ofUser(OperationContext context) {
        CatalogObject user = context.session()
                .identity()
                .userIn(context.catalog())
                .orElseThrow(() -> new SqlException(
                        ErrorCode.INVALID_STATEMENT,
                        "No user runs this statement, so there is no stage @~. Use a named stage."));
        return root(context).resolve(user.id());
    }

    /** Deletes the files of stages that were replaced, or dropped with their schema. */
    void sweep(OperationContext context) {
        try {
            // A folder is made only once its stage is published, so the catalog is read after the listing.
            List<Path> folders = Lists.map(engine.deployment().store().list(root(context)), root(context)::resolve);
            Catalog catalog = engine.node().catalogs().current();
            for (Path folder : folders) {
                if (isAbandoned(context, catalog, folder)) {
                    drop(context, folder);
                }
            }
        } catch (IOException e) {
            LOG.warn("The folders of dropped stages were not swept", e);
        }
    }

    private boolean isAbandoned(OperationContext context, Catalog catalog, Path folder) {
        String name = folder.getFileName().toString();
        if (name.startsWith(TEMPORARY)) {
            return !context.session().temporaries().holds(name.substring(TEMPORARY.length()))
                    && stage(context, folder, "").list(null).stream()
                            .map(StagedFile::modified)
                            .max(Instant::compareTo)
                            .filter(latest -> latest.isBefore(Instant.now().minus(TEMPORARY_LIFE)))
                            .isPresent();
        }
        return name.matches("\\p{XDigit}{32}")
                && catalog.byId(name).isEmpty()
                && catalog.dropped(name).isEmpty();
    }

    void drop(OperationContext context, Path folder) {
        try {
            engine.deployment().store().drop(folder);
        } catch (IOException e) {
            LOG.warn("The folder {} was not deleted", folder, e);
        }
    }
}
