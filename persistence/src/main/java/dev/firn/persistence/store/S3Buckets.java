package dev.firn.persistence.store;

import com.google.common.io.ByteSource;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.AbortedException;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** S3, or anything that speaks its protocol, through the AWS SDK. It talks to the given endpoint and to nothing else. */
public final class S3Buckets implements Buckets {
    /** A request may carry 5 GiB, but smaller parts leave less to repeat after a failure. */
    private static final long PART_BYTES = 512L << 20;

    private static final int MAX_PARTS = 10_000;

    private final long partBytes;
    private final URI endpoint;
    private final S3Client client;

    public S3Buckets(URI endpoint, String region, String accessKey, String secretKey) {
        this(endpoint, region, accessKey, secretKey, PART_BYTES);
    }

    S3Buckets(URI endpoint, String region, String accessKey, String secretKey, long partBytes) {
        this.endpoint = endpoint;
        this.partBytes = partBytes;
        // With every setting given, the SDK consults neither profiles nor an instance's metadata service.
        client = S3Client.builder()
                .endpointOverride(endpoint)
                .region(Region.of(region))
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(accessKey, secretKey)))
                .defaultsMode(DefaultsMode.STANDARD)
                .overrideConfiguration(
                        all -> all.defaultProfileFile(ProfileFile.aggregator().build()))
                .forcePathStyle(true)
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .httpClientBuilder(defaults -> new CancellableRequests(
                        UrlConnectionHttpClient.builder().buildWithDefaults(defaults)))
                .build();
    }

    @Override
    public void put(S3Url url, Path file) throws IOException {
        long size = Files.size(file);
        if (size <= partBytes) {
            call(
                    url,
                    () -> client.putObject(
                            request -> request.bucket(url.bucket()).key(url.key()), file));
            return;
        }
        try (Closer streams = Closer.create()) {
            inParts(url, size, (upload, number, offset, length) -> {
                ByteSource part = MoreFiles.asByteSource(file).slice(offset, length);
                return client.uploadPart(
                                request -> request.bucket(url.bucket())
                                        .key(url.key())
                                        .uploadId(upload)
                                        .partNumber(number),
                                RequestBody.fromContentProvider(
                                        () -> streams.register(open(part)), length, "application/octet-stream"))
                        .eTag();
            });
        }
    }

    private static InputStream open(ByteSource source) {
        return Io.get(source::openStream, UncheckedIOException::new);
    }

    @Override
    public void copy(S3Url from, S3Url to) throws IOException {
        long size = head(from)
                .orElseThrow(() -> new NoSuchFileException(from.toString()))
                .size();
        if (size <= partBytes) {
            call(
                    from,
                    () -> client.copyObject(request -> request.sourceBucket(from.bucket())
                            .sourceKey(from.key())
                            .destinationBucket(to.bucket())
                            .destinationKey(to.key())));
            return;
        }
        inParts(
                to,
                size,
                (upload, number, offset, length) -> client.uploadPartCopy(request -> request.sourceBucket(from.bucket())
                                .sourceKey(from.key())
                                .copySourceRange("bytes=" + offset + "-" + (offset + length - 1))
                                .destinationBucket(to.bucket())
                                .destinationKey(to.key())
                                .uploadId(upload)
                                .partNumber(number))
                        .copyPartResult()
                        .eTag());
    }

    @FunctionalInterface
    private interface PartWriter {
        /** Gives the part's tag. */
        String write(String upload, int number, long offset, long length);
    }

    private void inParts(S3Url url, long size, PartWriter writer) throws IOException {
        long step = Math.max(partBytes, size / MAX_PARTS + 1);
        String upload = call(
                        url,
                        () -> client.createMultipartUpload(
                                request -> request.bucket(url.bucket()).key(url.key())))
                .uploadId();
        try {
            call(url, () -> {
                List<CompletedPart> parts = new ArrayList<>();
                for (long offset = 0; offset < size; offset += step) {
                    int number = parts.size() + 1;
                    String tag = writer.write(upload, number, offset, Math.min(step, size - offset));
                    parts.add(
                            CompletedPart.builder().partNumber(number).eTag(tag).build());
                }
                return client.completeMultipartUpload(request -> request.bucket(url.bucket())
                        .key(url.key())
                        .uploadId(upload)
                        .multipartUpload(whole -> whole.parts(parts)));
            });
        } catch (IOException failure) {
            // No listing shows the parts of an unfinished upload, and they are charged for.
            try {
                call(
                        url,
                        () -> client.abortMultipartUpload(request ->
                                request.bucket(url.bucket()).key(url.key()).uploadId(upload)));
            } catch (IOException e) {
                failure.addSuppressed(e);
            }
            throw failure;
        }
    }

    @Override
    public boolean get(S3Url url, Path file) throws IOException {
        return find(
                        url,
                        () -> client.getObject(
                                request -> request.bucket(url.bucket()).key(url.key()),
                                (object, body) -> save(object, body, file)))
                .isPresent();
    }

    /** A connection that closes early looks like the end of the body, both to the JDK's client and to the SDK. */
    private static long save(GetObjectResponse object, InputStream body, Path file) throws IOException {
        try {
            long size = Files.copy(body, file, StandardCopyOption.REPLACE_EXISTING);
            if (object.contentLength() != null && size != object.contentLength()) {
                throw new IOException("the download ended after " + size + " of " + object.contentLength() + " bytes");
            }
            return size;
        } catch (IOException e) {
            Files.deleteIfExists(file);
            throw RetryableException.create(e.getMessage(), e);
        } catch (AbortedException e) {
            Files.deleteIfExists(file);
            throw e;
        }
    }

    @Override
    public Optional<Entry> head(S3Url url) throws IOException {
        Optional<HeadObjectResponse> found = find(
                url,
                () -> client.headObject(request -> request.bucket(url.bucket()).key(url.key())));
        return found.map(object -> entry(url, object.contentLength(), object.lastModified(), object.eTag()));
    }

    @Override
    public List<Entry> list(S3Url prefix) throws IOException {
        return call(
                prefix,
                () -> client
                        .listObjectsV2Paginator(
                                request -> request.bucket(prefix.bucket()).prefix(prefix.key()))
                        .contents()
                        .stream()
                        .map(object -> entry(
                                new S3Url(prefix.bucket(), object.key()),
                                object.size(),
                                object.lastModified(),
                                object.eTag()))
                        .toList());
    }

    /** A listing may give fractions of a second, which a header cannot. */
    private static Entry entry(S3Url url, long size, Instant modified, @Nullable String tag) {
        return new Entry(url, size, modified.truncatedTo(ChronoUnit.SECONDS), tag == null ? "" : tag.replace("\"", ""));
    }

    @Override
    public void delete(S3Url url) throws IOException {
        find(
                url,
                () -> client.deleteObject(
                        request -> request.bucket(url.bucket()).key(url.key())));
    }

    private <T> Optional<T> find(S3Url url, Supplier<T> request) throws IOException {
        try {
            return Optional.of(call(url, request));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /** The SDK has already tried three times after transient failures: broken connections, throttling, server errors. */
    private <T> T call(S3Url url, Supplier<T> request) throws IOException {
        try {
            return CancellableRequests.run(request);
        } catch (NoSuchKeyException e) {
            throw new NoSuchFileException(url.toString());
        } catch (SdkException | UncheckedIOException e) {
            throw new IOException(url + " at " + endpoint + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
