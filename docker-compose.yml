# A server, PostgreSQL, two workers and three SSH hosts to try them on. See docs/deployment.md.
#   docker/make-secrets && docker compose up --build
name: playhead

x-store: &store
  PLAYHEAD_DATABASE_URL: postgres://playhead:${POSTGRES_PASSWORD:?run docker/make-secrets}@postgres/playhead
  PLAYHEAD_KEY: ${PLAYHEAD_KEY:?run docker/make-secrets}

x-playhead: &playhead
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    postgres: { condition: service_healthy }
    demo-keys: { condition: service_completed_successfully }

x-worker: &worker
  <<: *playhead
  environment: *store
  # The image's check asks the server's port.
  healthcheck: { disable: true }
  # The time that its runs have to end. What is left then is interrupted, and can be resumed.
  stop_grace_period: 10m
  networks: [store, hosts]
  volumes:
    - ./docker/demo:/project:ro
    - client-keys:/home/node/.ssh:ro

x-demo-host: &demo-host
  build: { context: docker, dockerfile: demo-host.Dockerfile }
  init: true
  depends_on:
    demo-keys: { condition: service_completed_successfully }
  networks: [hosts]
  volumes:
    - host-keys:/keys/host:ro

services:
  server:
    <<: *playhead
    environment:
      <<: *store
      PLAYHEAD_ADMIN_TOKEN: ${PLAYHEAD_ADMIN_TOKEN:?run docker/make-secrets}
      PLAYHEAD_URL: ${PLAYHEAD_URL:-http://localhost:4680}
    ports: ["127.0.0.1:4680:4680"]
    networks: [store]
    volumes:
      - ./docker/demo:/project:ro

  worker1:
    <<: *worker
    command: [worker, --name, worker1]
  worker2:
    <<: *worker
    command: [worker, --name, worker2]

  postgres:
    image: postgres:15
    # Every live run holds a connection.
    command: [postgres, -c, max_connections=200]
    restart: unless-stopped
    environment:
      POSTGRES_USER: playhead
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run docker/make-secrets}
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, playhead]
      interval: 3s
      retries: 20
    networks: [store]
    volumes:
      - postgres:/var/lib/postgresql/data

  demo-keys:
    build: { context: docker, dockerfile: demo-host.Dockerfile }
    # 1000 is the user of Playhead's image.
    command: [sh, -c, "make-demo-keys /keys && chown -R 1000:1000 /keys/client"]
    network_mode: none
    volumes:
      - client-keys:/keys/client
      - host-keys:/keys/host
  web1: *demo-host
  web2: *demo-host
  web3: *demo-host

networks:
  store:
  hosts:

volumes:
  postgres:
  client-keys:
  host-keys:
