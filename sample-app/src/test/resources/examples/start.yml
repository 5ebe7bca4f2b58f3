executors.pools.mail: { max-size: 4, queue-capacity: 200 }
management.endpoints.web.exposure.include: executors
