executors:
  default-scheduler: housekeeping
  pools:
    housekeeping: { kind: scheduled, max-size: 2 }
    polling: { kind: scheduled, max-size: 4 }
