# The database of compose.yml.
spring:
  datasource:
    url: jdbc:postgresql://127.0.0.1:${POSTGRES_PORT:5432}/reports
    username: reports
    password: reports
    # There is a connection for each thread, so a longer wait means an outage. In milliseconds.
    hikari:
      connection-timeout: 2000
      validation-timeout: 1000
  sql.init.mode: always
