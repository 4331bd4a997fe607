# From the repository's root: docker build -f cluster-config/deploy/Dockerfile -t firn .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn -B -q -Dquick -Dmaven.test.skip -Parchive -pl runtime -am package
WORKDIR /unpacked
RUN jar xf /src/runtime/target/firn-[0-9]*.zip && mv firn-* firn && chmod +x firn/bin/firn

FROM eclipse-temurin:17-jre
RUN useradd --system --uid 10001 firn && install -d -o firn /data
COPY --from=build /unpacked/firn /opt/firn
USER 10001
VOLUME /data
# Clients, other nodes, and Cluster Bootstrap.
EXPOSE 8080 25520 8558
ENTRYPOINT ["/opt/firn/bin/firn"]
CMD ["serve", "--data", "/data", "--config", "/etc/firn/firn.conf"]
