package dev.firn.actors.catalog;

import dev.firn.actors.entity.BoundedMaps;
import dev.firn.actors.entity.Dispatch;
import dev.firn.actors.entity.Entity;
import dev.firn.actors.entity.EntityType;
import dev.firn.actors.entity.Handler;
import dev.firn.actors.entity.Standby;
import dev.firn.actors.entity.Workers;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.CatalogMessage;
import dev.firn.actors.protocol.CatalogMessage.Append;
import dev.firn.actors.protocol.CatalogMessage.Condense;
import dev.firn.actors.protocol.CatalogMessage.Fetch;
import dev.firn.actors.protocol.CatalogMessage.Image;
import dev.firn.actors.protocol.CatalogMessage.Watch;
import dev.firn.actors.protocol.LongReply;
import dev.firn.persistence.journal.Journal;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.plan.Lists;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts all DDL in one order. It takes a change only on top of the revision that it was made from, so whatever the
 * writer checked there, from free names to cycles, still holds.
 */
public final class CatalogActor implements Handler {
    public static final EntityType<?> TYPE = new EntityType<>(
            CatalogLog.class,
            id -> CatalogLog.EMPTY,
            CatalogLog::apply,
            Map.of("appended/1", CatalogLog.Appended.class, "condensed/1", CatalogLog.Condensed.class),
            CatalogActor::new,
            CatalogActor::standby);

    private static final Logger LOG = LoggerFactory.getLogger(CatalogActor.class);
    private static final int MAX_WATCHERS = 4096;

    private final Entity<CatalogLog> self;
    private final Map<String, Watch> watchers = BoundedMaps.map(MAX_WATCHERS);

    private CatalogActor(Entity<CatalogLog> self) {
        this.self = self;
    }

    /** The log as the journal has it. */
    public static CatalogMessage.Page storedLog(Journal journal) {
        CatalogLog log = (CatalogLog) TYPE.read(journal, Address.CATALOG);
        return new CatalogMessage.Page(log.image(), log.entries(), log.head());
    }

    private static Standby standby(Entity<CatalogLog> self) {
        CatalogActor reader = new CatalogActor(self);
        return () -> reader.dispatch()
                .refuseUnless(Append.class, reader::acknowledgeIfAppended)
                .ignore(Condense.class);
    }

    @Override
    public Dispatch<CatalogMessage> dispatch() {
        return new Dispatch<CatalogMessage>()
                .on(Fetch.class, this::fetch)
                .on(Watch.class, this::watch)
                .on(Append.class, this::append)
                .on(Condense.class, this::condense);
    }

    private void fetch(Fetch fetch) {
        self.replyIfCurrent(fetch, self.state().pageAfter(fetch.after()));
    }

    private void watch(Watch watch) {
        watchers.put(watch.node(), watch);
        tellWatchers();
    }

    private boolean acknowledgeIfAppended(Append append) {
        boolean appended = self.state().recent().contains(append.entry().id());
        if (appended) {
            self.reply(append, new LongReply(self.state().entries().size()));
        }
        return appended;
    }

    private void append(Append append) {
        if (acknowledgeIfAppended(append)) {
            return;
        }
        if (append.entry().revision() == self.state().head() + 1) {
            self.record(new CatalogLog.Appended(append.entry()));
            self.reply(append, new LongReply(self.state().entries().size()));
            tellWatchers();
        } else {
            self.refuse(append, ErrorCode.CONFLICT, "The catalog has changed meanwhile.");
        }
    }

    private void tellWatchers() {
        CatalogLog log = self.state();
        for (Watch watch : Lists.filter(watchers.values(), waiting -> waiting.after() < log.head())) {
            watchers.remove(watch.node());
            self.reply(watch, log.pageAfter(watch.after()));
        }
    }

    private void condense(Condense offer) {
        Image image = offer.image();
        if (image.revision() > self.state().imageRevision()
                && image.revision() <= self.state().head()) {
            self.record(new CatalogLog.Condensed(image));
            self.work(
                    Workers.Pool.UPKEEP,
                    () -> self.services().catalogFiles().deleteReplacedBy(image.file()),
                    deleted -> LOG.debug("Deleted {} old files of the catalog", deleted),
                    problem -> LOG.warn("Cannot delete old files of the catalog: {}", problem.text()));
        }
    }
}
