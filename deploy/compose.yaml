# One node on PostgreSQL, for a proxy on this machine. docs/deploying.md says how to start it.
name: referee

services:
  referee:
    build: ..
    command: ["serve", "--insecure"]
    environment:
      REFEREE_DATABASE: postgresql://referee@postgres:5432/referee
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    # Without TLS, the ports stay on loopback.
    ports:
      - 127.0.0.1:8081:8080
      - 127.0.0.1:50061:50051
    volumes:
      - keys:/data
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8080/readyz')"]
      interval: 10s
    init: true
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: referee
      POSTGRES_DB: referee
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    volumes:
      - games:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new database answers on its Unix socket.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--port", "5432", "--username", "referee"]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  keys:
  games:
