# From the repository's root: docker build -f deploy/Dockerfile -t jitney .
ARG BASE=debian:bookworm-slim

FROM $BASE AS build
WORKDIR /src
COPY deploy/install-packages deploy/
RUN deploy/install-packages build
COPY . .
RUN make --silent CFLAGS=-O2 bundle build/libnss_jitney.so.2

FROM $BASE
# All that Jitney needs but glibc is in this one folder, which other images can copy.
COPY --from=build /src/build/bundle/jitney /opt/jitney
COPY --from=build /src/build/libnss_jitney.so.2 /usr/lib/
COPY deploy/container/start-head /usr/local/bin/
RUN ln -s /opt/jitney/bin/* /usr/local/bin/ \
    && chmod 755 /usr/local/bin/start-head /usr/lib/libnss_jitney.so.2 \
    && sed -i 's/^hosts:.*/hosts: files jitney dns/' /etc/nsswitch.conf \
    && useradd --create-home --uid 1000 --shell /bin/bash user \
    && install -d -m 1777 /shared
WORKDIR /shared
HEALTHCHECK --interval=5s --start-period=30s CMD ["jitney", "status", "--quiet"]
CMD ["jitney", "up", "--foreground"]
