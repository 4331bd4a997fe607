package dev.firn.actors.stored;

import dev.firn.actors.account.CatalogState;
import dev.firn.actors.entity.Services;
import dev.firn.actors.messaging.Address;
import dev.firn.actors.protocol.TableMessage;
import dev.firn.actors.protocol.TableStatus;
import dev.firn.planner.catalog.CatalogObject;
import dev.firn.planner.catalog.Definition;
import dev.firn.planner.catalog.ObjectKind;
import dev.firn.planner.catalog.StreamOffset;

/** What streams still need of a table. The catalog names them and their offsets say the rest, so no hold can be lost. */
final class StreamHolds {
    private StreamHolds() {}

    /** The oldest version from which a stream has yet to read. It blocks. */
    static long oldest(Services services, CatalogState state, String table) {
        long oldest = Long.MAX_VALUE;
        for (CatalogObject object : state.catalog().objects(ObjectKind.STREAM)) {
            if (object.definition() instanceof Definition.Stream stream
                    && stream.tables().contains(table)) {
                TableStatus status = services.messenger().call(Address.table(object.id()), TableMessage.Describe::new);
                StreamOffset offset = stream.offset().orLater(status.note());
                oldest = Math.min(oldest, offset.versions().get(stream.tables().indexOf(table)));
            }
        }
        return oldest;
    }
}
