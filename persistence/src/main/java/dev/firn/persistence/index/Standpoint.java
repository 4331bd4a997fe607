package dev.firn.persistence.index;

import dev.firn.persistence.manifest.Layout;
import dev.firn.persistence.manifest.TableImage;
import dev.firn.persistence.manifest.VersionEntries;
import dev.firn.persistence.version.Version;

/**
 * The state of a table from which an index is read or filled.
 *
 * @param sequence of its last commit that is in the journal
 * @param committed false if it also has a transaction's own edits
 * @param latest its newest version
 * @param provenBy the first version whose existence shows that the part has had this state
 */
public record Standpoint(long sequence, long nextPosition, boolean committed, Witness latest, long provenBy) {

    /** A version with the stamp of its commit. A table that was restored from a backup, and went on, has other stamps. */
    public record Witness(long version, long stamp) {}

    public static Standpoint of(Version version, int part, TableImage image) {
        VersionEntries.Entry entry = image.entry(version.latest());
        boolean madeByVersion = part == Layout.VISIBLE && entry.watermark() == version.nextPosition();
        return new Standpoint(
                version.sequence() - version.unstored().size(),
                version.nextPosition(),
                version.unstored().isEmpty(),
                new Witness(version.latest(), entry.stamp()),
                version.latest() + (madeByVersion ? 0 : 1));
    }
}
