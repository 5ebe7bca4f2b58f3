executors:
  pools:
    month_end: { maxSize: 4, rejection_policy: callerRuns, task-decorators: [] }
    mail: {}
    audit:
