executors:
  pools:
    imports:
      max-size: 4
      queue-capacity: 100
      rejection-policy: block
      block-timeout: none
