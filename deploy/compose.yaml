# A head and any number of workers. See docs/containers.md.
#
#     docker compose -f deploy/compose.yaml up -d --scale worker=8
#     docker compose -f deploy/compose.yaml exec --user user head sbatch --wrap hostname
#
# The dashboard is then at http://localhost:7462/.
services:
  head:
    image: jitney
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    hostname: head
    command: [start-head]
    ports: ["127.0.0.1:${WEB_PORT:-7462}:7462"]
    volumes: ["state:/var/lib/jitney", "join:/join", "shared:/shared"]
    healthcheck: &healthcheck
      test: jitney status --quiet
      interval: 5s
      start_period: 30s

  worker:
    image: jitney
    pull_policy: never
    # Workers stop before the head does, so that it hears of the jobs to requeue.
    depends_on: [head]
    command: [jitney, join, head, --token-file, /join/token, --wait, "120", --foreground]
    volumes: ["join:/join:ro", "shared:/shared"]
    healthcheck: *healthcheck
    deploy:
      replicas: ${WORKERS:-2}

volumes:
  state: {}
  join: {}
  shared: {}
