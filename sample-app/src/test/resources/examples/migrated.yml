executors:
  pools:
    mail:
      core-size: 2
      max-size: 8
      queue-capacity: 10
      growth: queue-first
