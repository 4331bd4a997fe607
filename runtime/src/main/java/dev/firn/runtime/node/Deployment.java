package dev.firn.runtime.node;

import static java.util.Objects.requireNonNull;

import dev.firn.actors.node.NodeSettings;
import dev.firn.cluster.ClusterKey;
import dev.firn.cluster.ClusterProfile;
import dev.firn.cluster.ClusterSettings;
import dev.firn.cluster.NodeConfig;
import dev.firn.persistence.backup.CopyMark;
import dev.firn.persistence.backup.HeldStore;
import dev.firn.persistence.journal.Attachments;
import dev.firn.persistence.journal.DeploymentId;
import dev.firn.persistence.journal.Journal;
import dev.firn.persistence.load.stage.Downloads;
import dev.firn.persistence.load.stage.StageLocation;
import dev.firn.persistence.migration.Migration;
import dev.firn.persistence.migration.UncheckedJournal;
import dev.firn.persistence.store.Buckets;
import dev.firn.persistence.store.CheckedStore;
import dev.firn.persistence.store.Damage;
import dev.firn.persistence.store.FolderStore;
import dev.firn.persistence.store.S3Buckets;
import dev.firn.persistence.store.S3Store;
import dev.firn.persistence.store.S3Url;
import dev.firn.persistence.store.Store;
import dev.firn.persistence.table.TableMaintenance;
import dev.firn.planner.error.ErrorCode;
import dev.firn.planner.error.SqlException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a deployment keeps its journal and its files, as one process reaches them. */
public final class Deployment implements AutoCloseable {
    private final NodeConfig config;
    private final Path folder;
    private final Path local;
    private final @Nullable Buckets buckets;
    private final Path root;
    private final @Nullable S3Store remote;
    private final Store store;
    private volatile @Nullable Journal opened;
    private volatile Function<Damage, SqlException> reports = Damage::error;

    /**
     * Connects to the store.
     *
     * @param local a folder of this process alone
     */
    public Deployment(NodeConfig config, Path folder, Path local) {
        this.config = config;
        this.folder = folder;
        this.local = local;
        NodeConfig.S3 s3 = config.s3();
        buckets = s3 == null ? null : new S3Buckets(s3.endpoint(), s3.region(), s3.accessKey(), s3.secretKey());
        NodeConfig.Bucket bucket = config.store();
        root = bucket == null ? folder : local.resolve("cache");
        try {
            remote = bucket == null
                    ? null
                    : new S3Store(requireNonNull(buckets), S3Url.parse(bucket.url()), root, bucket.cacheBytes());
            Store held = new HeldStore(remote == null ? new FolderStore() : remote, this::journal);
            store = new CheckedStore(held, root, damage -> reports.apply(damage));
        } catch (IOException e) {
            throw SqlException.causedBy(e, ErrorCode.STORAGE, "Cannot use the cache " + root + ": " + e.getMessage());
        }
    }

    public NodeConfig config() {
        return config;
    }

    /** The data folder. All nodes reach it, unless the store is a bucket. */
    public Path folder() {
        return folder;
    }

    public Path local() {
        return local;
    }

    /** The files that all nodes reach. */
    public Store store() {
        return store;
    }

    /** The path under which this process names the store's files. */
    public Path root() {
        return root;
    }

    /** An internal stage, given its folder in the store. */
    public StageLocation internalStage(Path folder, String label, Supplier<Downloads> downloads) {
        return remote == null
                ? StageLocation.internal(store, folder, label)
                : StageLocation.internal(
                        store, folder, label, requireNonNull(buckets), remote.url(folder), downloads.get());
    }

    /** A place in a bucket, if the configuration offers it. */
    public StageLocation externalStage(S3Url url, Supplier<Downloads> downloads) {
        NodeConfig.S3 s3 = config.s3();
        if (s3 == null
                || s3.stages().stream()
                        .noneMatch(
                                offered -> url.startsWith(S3Url.parse(offered).asFolder()))) {
            throw new SqlException(
                    ErrorCode.FORBIDDEN_FOLDER,
                    "The location '" + url
                            + "' is outside the buckets that this Firn offers. List it in firn.s3.stages of the server's configuration, or use an internal stage and PUT.");
        }
        return StageLocation.external(requireNonNull(buckets), url, downloads.get());
    }

    /** Opens the journal, whatever it holds. */
    public Journal openAnyJournal() {
        NodeConfig.Postgres postgres = config.journal();
        return postgres == null
                ? Journal.open(folder.resolve("journal"), new UncheckedJournal())
                : Journal.connect(postgres.url(), postgres.user(), postgres.password(), new UncheckedJournal());
    }

    /** Opens the journal, checks that it belongs with the store, and migrates the data of an earlier release. */
    private Journal openJournal(TableMaintenance tables) {
        Journal journal = openAnyJournal();
        try {
            DeploymentId.pair(journal, store, root);
            opened = journal;
            new Migration(journal, tables, catalogFiles(), root)
                    .run(config.cluster().profile() == ClusterProfile.EMBEDDED, () -> DataFolder.markCurrent(folder));
            return journal;
        } catch (RuntimeException e) {
            journal.close();
            throw e;
        }
    }

    /** Says who hears of the damage that the store meets, and words its errors. */
    void reportDamageTo(Function<Damage, SqlException> listener) {
        reports = listener;
    }

    /** The journal that the node has opened. */
    public Journal journal() {
        return requireNonNull(opened);
    }

    CopyMark copyMark() {
        return new CopyMark(journal());
    }

    private Attachments catalogFiles() {
        return new Attachments(store, root.resolve("catalog"));
    }

    NodeSettings nodeSettings(TableMaintenance tables) {
        return new NodeSettings(catalogFiles(), () -> openJournal(tables), local, secured());
    }

    private ClusterSettings secured() {
        try {
            return config.cluster().withKeyIn(folder);
        } catch (IOException e) {
            throw SqlException.causedBy(
                    e,
                    ErrorCode.STORAGE,
                    "Cannot use the cluster's key " + folder.resolve(ClusterKey.FILE) + ": " + e.getMessage());
        }
    }

    @Override
    public void close() {
        if (buckets != null) {
            buckets.close();
        }
    }
}
