executors:
  pools:
    quotes: { max-size: 40, max-wait: 500ms }
  requests:
    - { path: /quotes/**, pool: quotes }
