executors:
  pools:
    orders: { max-size: 16 }
spring.kafka.listener.await-async-results-on-stop: true
