# Sheaf and its database on one machine. Put POSTGRES_PASSWORD and SHEAF_TOKEN in .env, beside this file.
services:
  sheaf:
    build: .
    init: true
    restart: unless-stopped
    environment:
      SHEAF_TOKEN: ${SHEAF_TOKEN:?Set SHEAF_TOKEN to a long random string. It is the token of the owner.}
      SHEAF_DB_URL: postgresql://sheaf@postgres/sheaf
      # Apart from the URL, so that any character may be in it.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a password for the database.}
    ports:
      # Tokens and source cross this port unencrypted, so by default only a proxy on this machine reaches it.
      - ${SHEAF_BIND:-127.0.0.1}:8317:8317
    volumes:
      - sheaf:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sheaf
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a password for the database.}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sheaf]
      interval: 2s
      retries: 30

volumes:
  sheaf:
  postgres:
