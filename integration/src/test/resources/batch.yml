executors:
  pools:
    items: { max-size: 8, rejection-policy: block, block-timeout: none }
