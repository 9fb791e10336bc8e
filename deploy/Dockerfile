# Build from the root of the checkout: docker build -f deploy/Dockerfile .
# That compiles the sources. With --target prebuilt it takes what "mvn -Pdist package" has built.

# Any image with bash, glibc and Java 17 or later.
ARG JRE_IMAGE=eclipse-temurin:25-jre
ARG MAVEN_IMAGE=maven:3.9-eclipse-temurin-25

FROM ${JRE_IMAGE} AS runtime
# A new volume takes its owner from the directory that it covers.
RUN mkdir /data /authority /secrets /credentials \
  && chown 10001:10001 /data /authority /secrets /credentials
USER 10001:10001
WORKDIR /data
# bin/redoubt gives the heap half of the container's memory.
ENV PATH=/opt/redoubt/bin:$PATH REDOUBT_DIR=/data REDOUBT_BIND=0.0.0.0
EXPOSE 6379 7379 8379 9379
# JAVA_OPTS is for the server, and may ask for a large heap.
HEALTHCHECK --interval=15s --timeout=15s --start-period=60s \
  CMD ["env", "JAVA_OPTS=-Xmx64m", "redoubt", "health"]
ENTRYPOINT ["redoubt"]
CMD ["server"]

# It comes before the Maven stage, since the classic builder runs all stages up to its target.
FROM runtime AS prebuilt
COPY deploy/target/redoubt /opt/redoubt

FROM ${MAVEN_IMAGE} AS build
WORKDIR /source
COPY . .
RUN mvn --batch-mode --no-transfer-progress -Dquick -Dmaven.test.skip -Pdist -pl deploy -am package

FROM runtime AS compiled
COPY --from=build /source/deploy/target/redoubt /opt/redoubt
