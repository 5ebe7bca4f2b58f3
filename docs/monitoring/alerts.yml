groups:
  - name: governed-executors
    rules:
      - alert: ExecutorPinnedAtMax
        expr: executor_active_threads >= executor_pool_max_threads
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Pool {{ $labels.name }} has had every slot in use for 5 minutes"
          runbook_url: docs/runbook.md#executorpinnedatmax

      # Longer than half a minute ago, at every check for a minute. One burst, however large, does not last that long.
      - alert: ExecutorQueueGrowing
        expr: executor_queued_tasks > executor_queued_tasks offset 30s
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "The queue of pool {{ $labels.name }} has grown for a minute"
          runbook_url: docs/runbook.md#executorqueuegrowing

      # The second clause catches what was counted before an instance's first scrape, which increase() cannot see.
      - alert: ExecutorRejecting
        expr: >-
          increase(executor_rejected_total[5m]) > 0
          or (executor_rejected_total > 0 unless last_over_time(executor_rejected_total[1h] offset 5m))
        labels: { severity: warning }
        annotations:
          summary: "Pool {{ $labels.name }} refused tasks ({{ $labels.reason }})"
          runbook_url: docs/runbook.md#executorrejecting

      - alert: ExecutorDropping
        expr: >-
          increase(executor_dropped_total[5m]) > 0
          or (executor_dropped_total > 0 unless last_over_time(executor_dropped_total[1h] offset 5m))
        labels: { severity: warning }
        annotations:
          summary: "Pool {{ $labels.name }} dropped tasks that it had accepted ({{ $labels.reason }})"
          runbook_url: docs/runbook.md#executordropping

      - alert: ExecutorStalled
        expr: executor_findings{code="stalled"} > 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "Work waits in pool {{ $labels.name }} and nothing finishes"
          runbook_url: docs/runbook.md#executorstalled

      # The pool breaks the deadlock itself, so one sighting has to be enough.
      - alert: ExecutorStarvation
        expr: max_over_time(executor_findings{code="starvation"}[5m]) > 0
        labels: { severity: critical }
        annotations:
          summary: "Tasks of pool {{ $labels.name }} deadlocked waiting on queued tasks"
          runbook_url: docs/runbook.md#executorstarvation

      - alert: ExecutorSlowDependency
        expr: executor_findings{code="slow-dependency"} > 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "Something that pool {{ $labels.name }} calls has become slow"
          runbook_url: docs/runbook.md#executorslowdependency

      - alert: ExecutorFailing
        expr: executor_findings{code="failing"} > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "Most tasks of pool {{ $labels.name }} fail or time out"
          runbook_url: docs/runbook.md#executorfailing

      - alert: ExecutorHotKey
        expr: executor_findings{code="hot-key"} > 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "A few keys fill the queue of pool {{ $labels.name }}"
          runbook_url: docs/runbook.md#executorhotkey

      - alert: ExecutorObservedTrouble
        expr: executor_observed_findings > 0
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "Observed pool {{ $labels.name }} has the finding {{ $labels.code }}"
          runbook_url: docs/runbook.md#executorobservedtrouble
