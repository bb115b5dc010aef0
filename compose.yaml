# A scaled-out installation on one machine. docs/deployment.md says what to set.
x-tablewatch: &tablewatch
  build: .
  restart: unless-stopped
  volumes: [home:/data]
  environment:
    DATABASE_URL: postgres://tablewatch:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres/tablewatch
    REDIS_URL: redis://redis/0
    TABLEWATCH_PUBLIC_URL: ${TABLEWATCH_PUBLIC_URL:?set it to the https address that people open}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *tablewatch
    command: serve --host 0.0.0.0 --cert /tls/cert.pem --key /tls/key.pem
    ports: ["443:8000"]
    volumes: [home:/data, ./tls:/tls:ro]
  worker:
    <<: *tablewatch
    command: worker --processes 2
  capture:
    <<: *tablewatch
    command: capture
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tablewatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username tablewatch
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  home:
  postgres:
