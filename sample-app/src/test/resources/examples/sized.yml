executors:
  pools:
    reports:
      sizing:
        wait-time: 160ms
        compute-time: 40ms
