executors:
  default-pool: events
  pools:
    events: { max-size: 4, queue-capacity: 1000, limited-by: dataSource }
