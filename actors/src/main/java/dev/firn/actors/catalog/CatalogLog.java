package dev.firn.actors.catalog;

import dev.firn.actors.entity.Event;
import dev.firn.actors.protocol.CatalogMessage.Entry;
import dev.firn.actors.protocol.CatalogMessage.Image;
import dev.firn.actors.protocol.CatalogMessage.Page;
import dev.firn.planner.plan.Lists;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The catalog actor's state: an image and the changes since.
 *
 * @param recent the ids of the latest entries, condensed or not, so that a resent one is recognized
 */
record CatalogLog(@Nullable Image image, List<Entry> entries, List<String> recent) {
    static final CatalogLog EMPTY = new CatalogLog(null, List.of(), List.of());

    private static final int REMEMBERED = 1024;
    private static final int PAGE_BYTES = 48 * 1024;
    private static final int ENTRY_BYTES = 160;

    record Appended(Entry entry) implements Event {}

    record Condensed(Image image) implements Event {}

    CatalogLog apply(Event event) {
        if (event instanceof Appended appended) {
            List<String> kept = recent.subList(Math.max(0, recent.size() + 1 - REMEMBERED), recent.size());
            return new CatalogLog(
                    image,
                    Lists.plus(entries, appended.entry()),
                    Lists.plus(kept, appended.entry().id()));
        }
        Image newer = ((Condensed) event).image();
        return new CatalogLog(newer, Lists.filter(entries, entry -> entry.revision() > newer.revision()), recent);
    }

    long imageRevision() {
        return image == null ? 0 : image.revision();
    }

    long head() {
        return imageRevision() + entries.size();
    }

    Page pageAfter(long revision) {
        List<Entry> page = new ArrayList<>();
        int bytes = 0;
        for (Entry entry : Lists.filter(entries, candidate -> candidate.revision() > revision)) {
            bytes += ENTRY_BYTES + (entry.inline() == null ? 0 : entry.inline().length);
            if (bytes > PAGE_BYTES) {
                break;
            }
            page.add(entry);
        }
        return new Page(revision < imageRevision() ? image : null, page, head());
    }
}
