# Three nodes on one machine, with PostgreSQL and a shared volume:
#   FIRN_PASSWORD=... JOURNAL_PASSWORD=... docker compose up --build
name: firn

x-node: &node
  build:
    context: ../../..
    dockerfile: cluster-config/deploy/Dockerfile
  restart: on-failure
  stop_grace_period: 2m
  mem_limit: 4g
  depends_on:
    journal:
      condition: service_healthy
  environment:
    FIRN_PASSWORD: ${FIRN_PASSWORD:?the first password of ADMIN}
    JOURNAL_PASSWORD: ${JOURNAL_PASSWORD:?a password for PostgreSQL}
  volumes:
    - data:/data
    - ./firn.conf:/etc/firn/firn.conf:ro

services:
  journal:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: firn
      POSTGRES_PASSWORD: ${JOURNAL_PASSWORD:?a password for PostgreSQL}
    volumes:
      - journal:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, firn]
      interval: 2s
      retries: 30
  node1:
    <<: *node
    hostname: node1
    ports: ["127.0.0.1:8080:8080"]
  node2:
    <<: *node
    hostname: node2
    ports: ["127.0.0.1:8081:8080"]
  node3:
    <<: *node
    hostname: node3
    ports: ["127.0.0.1:8082:8080"]

volumes:
  data:
  journal:
