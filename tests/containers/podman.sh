# shellcheck shell=bash
# Source this, as root, to give Podman a store of its own and a Debian base image made from this machine's apt sources.
# It needs no image registry, and works with cgroups of either version or both (hence runc).

podman_home=${PODMAN_HOME:-/var/tmp/jitney-podman}
export CONTAINERS_STORAGE_CONF=$podman_home/storage.conf CONTAINERS_CONF=$podman_home/containers.conf
mkdir -p "$podman_home"

cat >"$CONTAINERS_STORAGE_CONF" <<CONF
[storage]
driver = "overlay"
runroot = "$podman_home/run"
graphroot = "$podman_home/graph"
CONF

cat >"$CONTAINERS_CONF" <<CONF
[containers]
default_ulimits = ["nofile=$(ulimit -Hn):$(ulimit -Hn)", "nproc=20000:20000"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
tmp_dir = "$podman_home/tmp"
[network]
network_backend = "netavark"
CONF

if ! podman image exists debian:bookworm-slim; then
  echo "Making a Debian base image ..." >&2
  apt_sources=/etc/apt/sources.list.d/debian.sources
  [[ -f $apt_sources ]] || apt_sources=/etc/apt/sources.list
  mmdebstrap --quiet --variant=minbase bookworm "$podman_home/base.tar" "$apt_sources" &&
    podman import --quiet "$podman_home/base.tar" debian:bookworm-slim >/dev/null
  rm -f "$podman_home/base.tar"
fi
