package dev.firn.actors.catalog.replica;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.messaging.Await;
import dev.firn.actors.messaging.Cbor;
import dev.firn.actors.messaging.Messenger;
import dev.firn.actors.protocol.CatalogMessage;
import dev.firn.actors.protocol.CatalogMessage.Entry;
import dev.firn.actors.protocol.CatalogMessage.Image;
import dev.firn.actors.protocol.CatalogMessage.Page;
import dev.firn.actors.protocol.LongReply;
import dev.firn.persistence.journal.Attachments;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.journal.JournalEntry;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's copy of the catalog, built from the catalog actor's log. All but {@link #cached} may block. */
public final class CatalogReplica {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogReplica.class);
    private static final int MAX_INLINE_BYTES = 16 * 1024;
    private static final int CONDENSE_AT = 128;
    private static final int MAX_MISSES = 10;

    private final Messenger messenger;
    private final Journal journal;
    private final Attachments files;
    private final SharedFetch<Page> pages;
    private final Object changing = new Object();
    private volatile CatalogState state = CatalogState.EMPTY;

    /** The catalog actor's event that this copy is known to include. */
    private volatile long confirmed = -1;

    public CatalogReplica(Messenger messenger, Journal journal, Attachments files) {
        this.messenger = messenger;
        this.journal = journal;
        this.files = files;
        pages = new SharedFetch<>(() -> messenger.<CatalogMessage, Page>ask(
                Address.CATALOG, replyTo -> new CatalogMessage.Fetch(state.revision(), replyTo)));
    }

    /** What the node has last heard, which is at most a moment behind. */
    public CatalogState cached() {
        return state;
    }

    public CatalogState atLeast(long revision) {
        CatalogState known = state;
        return known.revision() >= revision ? known : current();
    }

    /**
     * The catalog with every change acknowledged so far. While the journal shows no new one, the actor is not asked.
     */
    public CatalogState current() {
        OptionalLong latest = latestEvent();
        if (latest.equals(OptionalLong.of(confirmed))) {
            return state;
        }
        CatalogState fetched = fetch();
        latest.ifPresent(event -> confirmed = event);
        return fetched;
    }

    private OptionalLong latestEvent() {
        try {
            return OptionalLong.of(journal.highest(Address.CATALOG.toString()));
        } catch (SqlException e) {
            LOG.debug("The journal cannot be read from here, so the catalog's actor is asked", e);
            return OptionalLong.empty();
        }
    }

    private CatalogState fetch() {
        for (int misses = 0; ; ) {
            Page page = Await.answer(pages.get());
            Optional<String> missing = applyPage(page);
            if (missing.isPresent() && ++misses == MAX_MISSES) {
                throw files.lost(missing.get());
            } else if (missing.isEmpty() && state.revision() >= page.head()) {
                return state;
            }
        }
    }

    /** Completes when the log has moved past this copy. */
    public CompletableFuture<Page> watch(String node) {
        return messenger.waitFor(Address.CATALOG, replyTo -> new CatalogMessage.Watch(node, state.revision(), replyTo));
    }

    /** Applies a page, unless a file of it is gone, as when a newer image has replaced it. It then gives that file's name. */
    public synchronized Optional<String> applyPage(Page page) {
        return replay(state, page, files, later -> state = later);
    }

    /** The catalog that a whole log describes. It throws if a file of it is damaged or gone. */
    public static CatalogState stateOf(Page log, Attachments files) {
        AtomicReference<CatalogState> state = new AtomicReference<>();
        replay(CatalogState.EMPTY, log, files, state::set).ifPresent(missing -> {
            throw files.lost(missing);
        });
        return Objects.requireNonNull(state.get());
    }

    private static Optional<String> replay(
            CatalogState from, Page page, Attachments files, Consumer<CatalogState> reached) {
        CatalogState state = from;
        Image image = page.image();
        if (image != null && image.revision() > state.revision()) {
            Optional<byte[]> whole = files.read(image.file());
            if (whole.isEmpty()) {
                return Optional.of(image.file());
            }
            state = CatalogState.EMPTY.apply(image.revision(), decode(whole.get()));
        }
        for (Entry entry : page.entries()) {
            if (entry.revision() == state.revision() + 1) {
                Optional<byte[]> change =
                        Optional.ofNullable(entry.inline()).or(() -> files.read(Objects.requireNonNull(entry.file())));
                if (change.isEmpty()) {
                    return Optional.ofNullable(entry.file());
                }
                state = state.apply(entry.revision(), decode(change.get()));
            }
        }
        reached.accept(state);
        return Optional.empty();
    }

    /** Makes a change from the current state and appends it, again if another node's came first. */
    public CatalogState change(Function<CatalogState, CatalogChange> planning) {
        synchronized (changing) {
            while (true) {
                CatalogState before = current();
                CatalogChange change = planning.apply(before);
                if (change.changesNothing()) {
                    return before;
                }
                try {
                    return append(before, change);
                } catch (SqlException e) {
                    if (e.code() != ErrorCode.CONFLICT) {
                        throw e;
                    }
                }
            }
        }
    }

    private CatalogState append(CatalogState before, CatalogChange change) {
        long revision = before.revision() + 1;
        byte[] bytes = Cbor.encode(change);
        // What is applied is what a restart would read, and a change that cannot be read back is never logged.
        CatalogState after = before.apply(revision, decode(bytes));
        String id = CatalogObject.newId();
        Entry entry = bytes.length <= MAX_INLINE_BYTES
                ? new Entry(id, revision, bytes, null)
                : new Entry(id, revision, null, files.write(revision, bytes));
        LongReply length = messenger.call(Address.CATALOG, replyTo -> new CatalogMessage.Append(entry, replyTo));
        advanceTo(after);
        if (length.value() >= CONDENSE_AT) {
            condense(after);
        }
        return after;
    }

    private synchronized void advanceTo(CatalogState newer) {
        if (newer.revision() > state.revision()) {
            state = newer;
        }
    }

    private void condense(CatalogState whole) {
        try {
            String file = files.write(whole.revision(), Cbor.encode(CatalogChange.imageOf(whole)));
            messenger.send(Address.CATALOG, new CatalogMessage.Condense(new Image(whole.revision(), file)));
        } catch (SqlException e) {
            // The change itself has succeeded, and the next one tries again.
            LOG.warn("Cannot condense the catalog's log", e);
        }
    }

    private static CatalogChange decode(byte[] bytes) {
        int format = Cbor.decode(bytes, Header.class).format();
        if (format != CatalogChange.FORMAT) {
            throw JournalEntry.unknown("catalog/" + format);
        }
        return Cbor.decode(bytes, CatalogChange.class);
    }

    /** What a change of any format starts with. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    private record Header(int format) {}
}
