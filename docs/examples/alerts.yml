# Prometheus alert rules for Firn. Scrape /metrics on every node: each reports the tables that live on it.
groups:
  - name: firn
    rules:
      - alert: FirnTableStale
        expr: max by (table) (firn_table_lag_seconds / firn_table_target_lag_seconds) > 1
        for: 5m
        labels: {severity: page}
        annotations:
          summary: '{{ $labels.table }} is {{ $value | humanize }} times as far behind as its target lag allows'
      - alert: FirnRefreshFailing
        expr: max by (table) (firn_table_consecutive_failures) >= 2
        labels: {severity: page}
        annotations:
          summary: '{{ $labels.table }} keeps failing, and is suspended at the fifth failure'
      - alert: FirnTableSuspended
        expr: max by (table) (firn_table_suspended) == 1
        for: 1h
        labels: {severity: ticket}
        annotations:
          summary: '{{ $labels.table }} has been suspended for an hour'
      - alert: FirnTableKeepsRebuilding
        expr: sum by (table) (increase(firn_refreshes_total{outcome="reinitialize"}[1h])) > 3
        labels: {severity: ticket}
        annotations:
          summary: '{{ $labels.table }} keeps reinitializing: is one of its inputs being replaced?'
      - alert: FirnWarehouseQueueing
        expr: max by (warehouse) (min_over_time(firn_warehouse_queued[10m])) > 0
        labels: {severity: ticket}
        annotations:
          summary: 'Work has been queueing on {{ $labels.warehouse }} for ten minutes'
      - alert: FirnCreditsHigh
        expr: sum by (warehouse) (increase(firn_warehouse_credits_total[1d])) > 100
        labels: {severity: ticket}
        annotations:
          summary: '{{ $labels.warehouse }} used {{ $value | humanize }} credits in a day'
      - alert: FirnJournalSlow
        expr: rate(firn_journal_write_seconds_sum[5m]) / rate(firn_journal_write_seconds_count[5m]) > 0.25
        for: 10m
        labels: {severity: page}
        annotations:
          summary: 'Commits on {{ $labels.instance }} wait {{ $value | humanizeDuration }} for the journal'
      - alert: FirnDamage
        expr: max(firn_scrub_damaged_objects) > 0 or sum(increase(firn_damage_reports_total[1h])) > 0
        labels: {severity: page}
        annotations:
          summary: 'Stored data is damaged. Run firn check'
      - alert: FirnNodeDown
        expr: up{job="firn"} == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: '{{ $labels.instance }} does not answer'
