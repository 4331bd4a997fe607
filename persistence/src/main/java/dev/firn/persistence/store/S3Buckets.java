package dev.firn.persistence.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** S3, or anything that speaks its protocol, through the AWS SDK. It talks to the given endpoint and to nothing else. */
public final class S3Buckets implements Buckets {
    private final URI endpoint;
    private final S3Client client;

    public S3Buckets(URI endpoint, String region, String accessKey, String secretKey) {
        this.endpoint = endpoint;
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
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .build();
    }

    @Override
    public void put(S3Url url, Path file) throws IOException {
        call(url, () -> client.putObject(request -> request.bucket(url.bucket()).key(url.key()), file));
    }

    @Override
    public void copy(S3Url from, S3Url to) throws IOException {
        var copied = call(
                from,
                () -> client.copyObject(request -> request.sourceBucket(from.bucket())
                        .sourceKey(from.key())
                        .destinationBucket(to.bucket())
                        .destinationKey(to.key())));
        if (copied.isEmpty()) {
            throw new NoSuchFileException(from.toString());
        }
    }

    @Override
    public boolean get(S3Url url, Path file) throws IOException {
        return call(
                        url,
                        () -> client.getObject(
                                request -> request.bucket(url.bucket()).key(url.key()), file))
                .isPresent();
    }

    @Override
    public Optional<Entry> head(S3Url url) throws IOException {
        Optional<HeadObjectResponse> found = call(
                url,
                () -> client.headObject(request -> request.bucket(url.bucket()).key(url.key())));
        return found.map(object -> entry(url, object.contentLength(), object.lastModified(), object.eTag()));
    }

    @Override
    public List<Entry> list(S3Url prefix) throws IOException {
        return call(
                        prefix,
                        () -> client
                                .listObjectsV2Paginator(request ->
                                        request.bucket(prefix.bucket()).prefix(prefix.key()))
                                .contents()
                                .stream()
                                .map(object -> entry(
                                        new S3Url(prefix.bucket(), object.key()),
                                        object.size(),
                                        object.lastModified(),
                                        object.eTag()))
                                .toList())
                .orElse(List.of());
    }

    /** A listing may give fractions of a second, which a header cannot. */
    private static Entry entry(S3Url url, long size, Instant modified, @Nullable String tag) {
        return new Entry(url, size, modified.truncatedTo(ChronoUnit.SECONDS), tag == null ? "" : tag.replace("\"", ""));
    }

    @Override
    public void delete(S3Url url) throws IOException {
        call(
                url,
                () -> client.deleteObject(
                        request -> request.bucket(url.bucket()).key(url.key())));
    }

    private <T> Optional<T> call(S3Url url, Supplier<T> request) throws IOException {
        try {
            return Optional.of(request.get());
        } catch (NoSuchKeyException e) {
            return Optional.empty();
        } catch (SdkException | UncheckedIOException e) {
            throw new IOException(url + " at " + endpoint + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
