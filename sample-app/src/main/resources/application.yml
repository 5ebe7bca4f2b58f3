executors:
  pools:
    # 2 CPUs x (1 + 160 ms waiting / 40 ms computing) is 10 threads, which clear a full queue in about a second.
    reports:
      max-size: 10
      queue-capacity: 50
      max-wait: 1s
      deadline: 1200ms
      run-timeout: 30s
    # If this queue is full, the transaction that stores a report is refused before it commits.
    notifications:
      max-size: 4
      queue-capacity: 1000
    # An entry must not be lost, so a request waits for room.
    audit:
      max-size: 2
      queue-capacity: 1000
      rejection-policy: block
    # These two limit blocking calls on the server's own threads, and start none.
    quotes: { max-size: 20, max-wait: 500ms }
    charts: { max-size: 10, max-wait: 500ms }
  requests:
    - { path: /charts/**, pool: charts }

management.endpoints.web.exposure.include: health, executors, executorsui, prometheus

server.address: 127.0.0.1

spring:
  application.name: reports
  # One for each thread of reports, notifications and audit, and four for requests that read.
  datasource.hikari.maximum-pool-size: 20

# Of each of a report's two calls.
sample.downstream-latency: 80ms
