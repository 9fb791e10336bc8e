# Prometheus alert rules for nodes that are scraped under the job name "redoubt".
groups:
  - name: redoubt
    rules:
      - alert: RedoubtNodeDown
        expr: up{job="redoubt"} == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes."

      - alert: RedoubtGroupHasNoLeader
        expr: max by (group) (redoubt_raft_leader{job="redoubt"}) == 0
        for: 30s
        labels: {severity: critical}
        annotations:
          summary: "Group {{ $labels.group }} has no leader, so its commands fail."

      - alert: RedoubtReplicaUnreachable
        expr: max by (group) (redoubt_raft_unreachable_replicas{job="redoubt"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Group {{ $labels.group }} lacks a replica, and may not survive another failure."

      - alert: RedoubtFrequentElections
        expr: max by (group) (increase(redoubt_raft_elections_total{job="redoubt"}[15m])) > 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Group {{ $labels.group }} keeps electing. Look for pauses or a bad network."

      - alert: RedoubtReplicaLags
        expr: redoubt_raft_lag_entries{job="redoubt"} > 1000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is {{ $value }} entries behind in {{ $labels.group }}."

      - alert: RedoubtSlowDisk
        expr: >
          histogram_quantile(0.99, rate(redoubt_fsync_duration_seconds_bucket{job="redoubt"}[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One in 100 syncs on {{ $labels.instance }} takes over 100 ms."

      - alert: RedoubtDiskNearlyFull
        expr: disk_free_bytes{job="redoubt"} / disk_total_bytes{job="redoubt"} < 0.1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The disk of {{ $labels.instance }} is over 90% full. A full disk stops the node."

      # A group that evicts is meant to be full.
      - alert: RedoubtMemoryNearlyFull
        expr: >
          max by (group) (redoubt_memory_used_bytes{job="redoubt"} / redoubt_memory_limit_bytes{job="redoubt"}) > 0.9
          unless max by (group) (increase(redoubt_evicted_keys_total{job="redoubt"}[1h])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Group {{ $labels.group }} has used over 90% of its share of maxmemory."

      - alert: RedoubtRejectsConnections
        expr: increase(redoubt_connections_rejected_total{job="redoubt"}[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has reached maxclients."
