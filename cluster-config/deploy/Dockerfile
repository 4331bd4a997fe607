# From the repository's root: docker build -f cluster-config/deploy/Dockerfile -t firn .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn -B -q -Dquick -Dmaven.test.skip package \
 && mkdir /lib-firn \
 && tr ':' '\n' <load-tests/target/classpath.txt | xargs cp -t /lib-firn

FROM eclipse-temurin:17-jre
RUN useradd --system --uid 10001 firn && install -d -o firn /data
COPY --from=build /lib-firn /opt/firn/lib
COPY jvm.options /opt/firn/
USER 10001
VOLUME /data
# Clients, other nodes, and Cluster Bootstrap.
EXPOSE 8080 25520 8558
# JAVA_TOOL_OPTIONS adds JVM options. A full heap ends the process, so that it is restarted.
ENTRYPOINT ["java", "@/opt/firn/jvm.options", "-XX:+ExitOnOutOfMemoryError", "-cp", "/opt/firn/lib/*", "dev.firn.runtime.cli.Main"]
CMD ["serve", "--data", "/data", "--config", "/etc/firn/firn.conf"]
