# Adds Jitney to an image of your own, whose glibc must be at least Debian 12's (2.36).
FROM debian:bookworm-slim

COPY --from=jitney /opt/jitney /opt/jitney
ENV PATH=/opt/jitney/bin:$PATH

# Optional: the names of pretend nodes resolve.
COPY --from=jitney /usr/lib/libnss_jitney.so.2 /usr/lib/
RUN sed -i 's/^hosts: *files/& jitney/' /etc/nsswitch.conf
