# Two replicas on one PostgreSQL, at ports 4000 and 4001. Beside this file, put routes.toml, and .env with
# POSTGRES_PASSWORD (letters and digits) and your provider keys. Then:
#   docker compose run --rm turnout keys create team
#   docker compose up
services:
  turnout:
    build:
      context: ../..
      dockerfile: release/deploy/Dockerfile
    deploy:
      replicas: 2
    depends_on:
      postgres:
        condition: service_healthy
    env_file: .env
    environment:
      TURNOUT_STORE: postgres://turnout:${POSTGRES_PASSWORD:?set it in .env}@postgres/turnout
    volumes:
      - ./routes.toml:/etc/turnout/routes.toml:ro
    ports:
      - 127.0.0.1:4000-4001:4000
    restart: unless-stopped
    # Longer than the 30 s that running turns get.
    stop_grace_period: 45s

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: turnout
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - ledger:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, turnout]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  ledger:
