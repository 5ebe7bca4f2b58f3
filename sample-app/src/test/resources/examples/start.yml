executors.pools.reports: { max-size: 4, queue-capacity: 200 }
