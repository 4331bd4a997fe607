package dev.firn.persistence.table;

import dev.firn.persistence.manifest.CommitLog;
import dev.firn.persistence.manifest.TableFolders;
import dev.firn.persistence.manifest.TableImages;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.FileChecksum;
import dev.firn.persistence.store.OriginalFiles;
import dev.firn.persistence.version.Version;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import dev.firn.planner.plan.Lists;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads what is stored of tables, past every cache, to learn whether it is sound. */
public record TableAudit(OriginalFiles originals, Path root, CommitLog commits) {
    /** The names of the files that a state needs. It throws if its manifest or its tail is damaged. */
    public Set<String> files(Version version) {
        return new TableImages(new TableFolders(originals, root, () -> 0), commits).files(version);
    }

    Optional<Damage> firstDamage(Version version) {
        try {
            return files(version).stream()
                    .flatMap(name -> damage(version, name).stream())
                    .findFirst();
        } catch (SqlException e) {
            return Optional.of(Damage.behind(e).orElseThrow(() -> e));
        }
    }

    /**
     * Those of a folder's files that a damaged state is known to need, or that are damaged themselves. The others may belong
     * to an open transaction, so they are left to the sweep.
     */
    List<String> remains(Version lost, List<String> listed) {
        Set<String> needed = filesIfKnown(lost);
        return Lists.filter(
                listed,
                name -> needed.contains(name)
                        || (FileChecksum.in(name).isPresent()
                                && damage(lost, name).isPresent()));
    }

    private Set<String> filesIfKnown(Version version) {
        try {
            return files(version);
        } catch (SqlException e) {
            if (e.code() != ErrorCode.DAMAGED) {
                throw e;
            }
            return Set.of();
        }
    }

    private Optional<Damage> damage(Version version, String name) {
        return originals.inspect(root.resolve(version.table()).resolve(name)).damage();
    }
}
