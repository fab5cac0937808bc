# docker compose up                          serves the built-in models at http://localhost:8080
# CORPUS=./books docker compose run trainer  publishes a model into the running server
services:
  server:
    build: .
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["store:/store"]
    environment:
      - PHRASEWISE_API_KEY
      - PHRASEWISE_ALLOW_ORIGIN
      - PHRASEWISE_RATE_LIMIT
      # The port is published on loopback only, so other host names are foreign.
      - PHRASEWISE_ALLOW_HOST=${PHRASEWISE_ALLOW_HOST:-server}
    read_only: true
    restart: unless-stopped

  trainer:
    build: .
    profiles: [train]
    entrypoint: [tini, --, phrasewise, train, /corpus]
    volumes: ["store:/store", "${CORPUS:-./corpus}:/corpus:ro"]
    healthcheck: { disable: true }

volumes:
  store:
