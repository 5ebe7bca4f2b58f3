executors:
  default-scheduler: pollers
  pools:
    pollers: { kind: scheduled, max-size: 4 }
    messages: { max-size: 8, rejection-policy: block }
