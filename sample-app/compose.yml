# The database for the `postgres` profile. Its password is no secret, so it listens on loopback only.
services:
  postgres:
    image: postgres:15
    environment:
      POSTGRES_DB: reports
      POSTGRES_USER: reports
      POSTGRES_PASSWORD: reports
    ports:
      - "127.0.0.1:${POSTGRES_PORT:-5432}:5432"
