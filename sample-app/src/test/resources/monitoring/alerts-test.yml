# For promtool. Each test has one pool in trouble, and others that come close and must stay quiet.
rule_files: [alerts.yml]
evaluation_interval: 15s
tests:
  - name: pinned, but not busy or pinned with a break
    interval: 15s
    input_series:
      - { series: 'executor_active_threads{name="pinned"}', values: '10x24 3x10' }
      - { series: 'executor_pool_max_threads{name="pinned"}', values: '10x40' }
      - { series: 'executor_active_threads{name="busy"}', values: '9x40' }
      - { series: 'executor_pool_max_threads{name="busy"}', values: '10x40' }
      - { series: 'executor_active_threads{name="break"}', values: '10x10 4 10x25' }
      - { series: 'executor_pool_max_threads{name="break"}', values: '10x40' }
    alert_rule_test:
      - { alertname: ExecutorPinnedAtMax, eval_time: 4m45s, exp_alerts: [] }
      - alertname: ExecutorPinnedAtMax
        eval_time: 5m
        exp_alerts:
          - exp_labels: { name: pinned, severity: warning }
            exp_annotations:
              summary: Pool pinned has had every slot in use for 5 minutes
              runbook_url: docs/runbook.md#executorpinnedatmax
      - { alertname: ExecutorPinnedAtMax, eval_time: 7m, exp_alerts: [] }

  - name: growing, but not steady, draining or one burst
    interval: 15s
    input_series:
      - { series: 'executor_queued_tasks{name="growing"}', values: '0 0 5+5x8 45x10' }
      - { series: 'executor_queued_tasks{name="steady"}', values: '40x20' }
      - { series: 'executor_queued_tasks{name="draining"}', values: '100-5x20' }
      - { series: 'executor_queued_tasks{name="burst"}', values: '0 0 90x18' }
    alert_rule_test:
      - { alertname: ExecutorQueueGrowing, eval_time: 1m15s, exp_alerts: [] }
      - alertname: ExecutorQueueGrowing
        eval_time: 1m30s
        exp_alerts:
          - exp_labels: { name: growing, severity: warning }
            exp_annotations:
              summary: The queue of pool growing has grown for a minute
              runbook_url: docs/runbook.md#executorqueuegrowing
      - { alertname: ExecutorQueueGrowing, eval_time: 4m, exp_alerts: [] }

  - name: one rejected task, even before the first scrape, but not old ones or a restart
    interval: 15s
    input_series:
      - { series: 'executor_rejected_total{name="once", reason="queue-full"}', values: '0x40 1x40' }
      - { series: 'executor_rejected_total{name="new", reason="queue-full"}', values: '_x41 3x40' }
      - { series: 'executor_rejected_total{name="old", reason="queue-full"}', values: '7x80' }
      - { series: 'executor_rejected_total{name="restarted", reason="queue-full"}', values: '7x40 0x40' }
    alert_rule_test:
      - { alertname: ExecutorRejecting, eval_time: 10m, exp_alerts: [] }
      - alertname: ExecutorRejecting
        eval_time: 10m15s
        exp_alerts:
          - exp_labels: { name: once, reason: queue-full, severity: warning }
            exp_annotations:
              summary: Pool once refused tasks (queue-full)
              runbook_url: docs/runbook.md#executorrejecting
          - exp_labels: { name: new, reason: queue-full, severity: warning }
            exp_annotations:
              summary: Pool new refused tasks (queue-full)
              runbook_url: docs/runbook.md#executorrejecting
      - { alertname: ExecutorRejecting, eval_time: 16m, exp_alerts: [] }

  - name: one dropped task, even before the first scrape, but not old ones or a restart
    interval: 15s
    input_series:
      - { series: 'executor_dropped_total{name="once", reason="expired"}', values: '0x40 1x40' }
      - { series: 'executor_dropped_total{name="new", reason="expired"}', values: '_x41 3x40' }
      - { series: 'executor_dropped_total{name="old", reason="expired"}', values: '7x80' }
      - { series: 'executor_dropped_total{name="restarted", reason="expired"}', values: '7x40 0x40' }
    alert_rule_test:
      - { alertname: ExecutorDropping, eval_time: 10m, exp_alerts: [] }
      - alertname: ExecutorDropping
        eval_time: 10m15s
        exp_alerts:
          - exp_labels: { name: once, reason: expired, severity: warning }
            exp_annotations:
              summary: Pool once dropped tasks that it had accepted (expired)
              runbook_url: docs/runbook.md#executordropping
          - exp_labels: { name: new, reason: expired, severity: warning }
            exp_annotations:
              summary: Pool new dropped tasks that it had accepted (expired)
              runbook_url: docs/runbook.md#executordropping
      - { alertname: ExecutorDropping, eval_time: 16m, exp_alerts: [] }

  - name: a stall that lasts, but not a blip or another finding
    interval: 15s
    input_series:
      - { series: 'executor_findings{name="stuck", code="stalled"}', values: '0 1x4 0x5' }
      - { series: 'executor_findings{name="blip", code="stalled"}', values: '0 0 1 1 0x8' }
      - { series: 'executor_findings{name="full", code="saturated"}', values: '1x12' }
    alert_rule_test:
      - { alertname: ExecutorStalled, eval_time: 30s, exp_alerts: [] }
      - alertname: ExecutorStalled
        eval_time: 45s
        exp_alerts:
          - exp_labels: { name: stuck, code: stalled, severity: critical }
            exp_annotations:
              summary: Work waits in pool stuck and nothing finishes
              runbook_url: docs/runbook.md#executorstalled
      - { alertname: ExecutorStalled, eval_time: 2m, exp_alerts: [] }

  - name: one sighting of starvation, but not another finding
    interval: 15s
    input_series:
      - { series: 'executor_findings{name="nested", code="starvation"}', values: '0 0 1 0x30' }
      - { series: 'executor_findings{name="stuck", code="stalled"}', values: '1x33' }
    alert_rule_test:
      - { alertname: ExecutorStarvation, eval_time: 15s, exp_alerts: [] }
      - alertname: ExecutorStarvation
        eval_time: 2m
        exp_alerts:
          - exp_labels: { name: nested, code: starvation, severity: critical }
            exp_annotations:
              summary: Tasks of pool nested deadlocked waiting on queued tasks
              runbook_url: docs/runbook.md#executorstarvation
      - { alertname: ExecutorStarvation, eval_time: 6m, exp_alerts: [] }

  - name: a slowdown that lasts, but not a blip or another finding
    interval: 15s
    input_series:
      - { series: 'executor_findings{name="slow", code="slow-dependency"}', values: '1x10 0x6' }
      - { series: 'executor_findings{name="blip", code="slow-dependency"}', values: '0x4 1x4 0x8' }
      - { series: 'executor_findings{name="full", code="saturated"}', values: '1x18' }
    alert_rule_test:
      - { alertname: ExecutorSlowDependency, eval_time: 1m45s, exp_alerts: [] }
      - alertname: ExecutorSlowDependency
        eval_time: 2m
        exp_alerts:
          - exp_labels: { name: slow, code: slow-dependency, severity: warning }
            exp_annotations:
              summary: Something that pool slow calls has become slow
              runbook_url: docs/runbook.md#executorslowdependency
      - { alertname: ExecutorSlowDependency, eval_time: 3m, exp_alerts: [] }

  - name: failing that lasts, but not a blip
    interval: 15s
    input_series:
      - { series: 'executor_findings{name="lasting", code="failing"}', values: '1x6 0x6' }
      - { series: 'executor_findings{name="blip", code="failing"}', values: '0x3 1 0x8' }
    alert_rule_test:
      - { alertname: ExecutorFailing, eval_time: 15s, exp_alerts: [] }
      - alertname: ExecutorFailing
        eval_time: 1m
        exp_alerts:
          - exp_labels: { name: lasting, code: failing, severity: critical }
            exp_annotations:
              summary: Most tasks of pool lasting fail or time out
              runbook_url: docs/runbook.md#executorfailing
      - { alertname: ExecutorFailing, eval_time: 2m, exp_alerts: [] }

  - name: hot-key that lasts, but not a blip
    interval: 15s
    input_series:
      - { series: 'executor_findings{name="lasting", code="hot-key"}', values: '1x6 0x6' }
      - { series: 'executor_findings{name="blip", code="hot-key"}', values: '0x3 1 0x8' }
    alert_rule_test:
      - { alertname: ExecutorHotKey, eval_time: 15s, exp_alerts: [] }
      - alertname: ExecutorHotKey
        eval_time: 1m
        exp_alerts:
          - exp_labels: { name: lasting, code: hot-key, severity: warning }
            exp_annotations:
              summary: A few keys fill the queue of pool lasting
              runbook_url: docs/runbook.md#executorhotkey
      - { alertname: ExecutorHotKey, eval_time: 2m, exp_alerts: [] }

  - name: saturated that lasts in an observed pool, but not a blip
    interval: 15s
    input_series:
      - { series: 'executor_observed_findings{name="lasting", code="saturated"}', values: '1x6 0x6' }
      - { series: 'executor_observed_findings{name="blip", code="saturated"}', values: '0x3 1 0x8' }
    alert_rule_test:
      - { alertname: ExecutorObservedTrouble, eval_time: 15s, exp_alerts: [] }
      - alertname: ExecutorObservedTrouble
        eval_time: 1m
        exp_alerts:
          - exp_labels: { name: lasting, code: saturated, severity: critical }
            exp_annotations:
              summary: Observed pool lasting has the finding saturated
              runbook_url: docs/runbook.md#executorobservedtrouble
      - { alertname: ExecutorObservedTrouble, eval_time: 2m, exp_alerts: [] }
