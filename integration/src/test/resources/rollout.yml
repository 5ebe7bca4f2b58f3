executors:
  endpoint.writable: true
  pools:
    quotes: { max-size: 1000 }
  requests:
    - { path: /quotes/**, pool: quotes }
management.endpoints.web.exposure.include: executors
