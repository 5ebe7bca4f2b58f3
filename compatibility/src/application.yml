executors:
  default-pool: general
  endpoint.writable: true
  pools:
    general: { max-size: 2 }
    mail: { max-size: 4 }
    narrow: { max-size: 1, queue-capacity: 0 }
    clock: { kind: scheduled }
    routes: { max-size: 1, queue-capacity: 0 }
  requests:
    - { path: /limited/**, pool: routes }
server: { address: 127.0.0.1, port: 0 }
spring.security.user: { name: operator, password: test }
management:
  endpoints.web.exposure.include: executors, executorsui, health, metrics
  endpoint.health.show-components: always
---
spring.config.activate.on-profile: java25
executors.pools.calls: { kind: virtual }
