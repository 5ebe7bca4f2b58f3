executors:
  default-pool: general
  pools:
    general: { max-size: 8 }
    month-end: { max-size: 4, queue-capacity: 20 }
    audit: { max-size: 2, rejection-policy: block }
