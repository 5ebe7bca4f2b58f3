executors:
  pools:
    quotes: { max-size: 40, max-wait: 500ms, adaptive: true }
    orders: { max-size: 20, max-wait: 500ms }
    exports: { max-size: 2, queue-capacity: 10 }
  requests:
    - { path: /quotes/health, pool: none }
    - { path: /quotes/**, pool: quotes }
    - { path: /orders/checkout, pool: orders, priority: 10 }
    - { path: /orders/**, pool: orders }
    - { path: /exports/**, methods: [GET], pool: exports }
