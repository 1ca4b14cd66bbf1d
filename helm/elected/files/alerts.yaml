# A plain Prometheus rule file. Each rule drops the operator's pod from its labels, so that a
# change of replica neither resolves an alert nor starts its clock again.
groups:
  - name: elected
    rules:
      - alert: ElectedNoLeader
        expr: |
          max by (kind, namespace, name) (elected_has_leader) == 0
            unless on (kind, namespace, name) elected_condition{type="Progressing", reason=~"Hibernated|Founding"}
            unless on (kind, namespace, name) elected_condition{type="LeaderElected", reason=~"NoPods|NotObserved"}
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.name }} has no leader: kubectl elected status -n {{ $labels.namespace }} {{ $labels.name }}"
      - alert: ElectedDegraded
        expr: max by (kind, namespace, name, reason) (elected_condition{type="Degraded", reason!="NoPods"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.name }} needs a person ({{ $labels.reason }}): kubectl elected status -n {{ $labels.namespace }} {{ $labels.name }}"
      - alert: ElectedDataCorrupt
        expr: max by (kind, namespace, name, reason) (elected_condition{type="Degraded", reason=~"DataCorrupt|DataDiffers"}) == 1
        labels: {severity: critical}
        annotations:
          summary: "Members of {{ $labels.name }} hold different data: kubectl elected status -n {{ $labels.namespace }} {{ $labels.name }}"
      - alert: ElectedStalled
        expr: max by (kind, namespace, name, reason) (elected_condition{type="Stalled"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The spec of {{ $labels.name }} needs an edit ({{ $labels.reason }})."
      - alert: ElectedQuorumAtRisk
        expr: |
          max by (kind, namespace, name) (elected_quorum_margin) == 0
            and on (kind, namespace, name) elected_voters >= 3
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "One more failure costs {{ $labels.name }} its quorum."
      # It rests on no verdict of the operator's, so it fires even if the passes themselves are stuck.
      - alert: ElectedNoProgress
        expr: |
          max by (kind, namespace, name) (time() - elected_last_progress_timestamp_seconds > 120 or elected_spec_pending == 1)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.name }} is not as its spec says, and gets no nearer: kubectl elected status -n {{ $labels.namespace }} {{ $labels.name }}"
      - alert: ElectedChangeStuck
        expr: max by (kind, namespace, name) (elected_condition{type="Progressing"}) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.name }} has been changing or waiting for an hour."
      - alert: ElectedLeaderFlapping
        expr: sum by (kind, namespace, name) (increase(elected_leader_changes_total[15m])) > 4
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.name }} changed its leader more than four times in 15 minutes."
      - alert: ElectedMemberLagging
        expr: max by (kind, namespace, name, member) (elected_member_lag_entries) > 5000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.member }} is more than 5000 entries behind its leader."
      - alert: ElectedBackupFailed
        expr: |
          max by (kind, namespace, name) (elected_backup_last_failure_timestamp_seconds)
            > max by (kind, namespace, name) (elected_backup_last_success_timestamp_seconds or 0 * elected_backup_schedule_enabled)
            and on (kind, namespace, name) elected_backup_schedule_enabled == 1
        labels: {severity: warning}
        annotations:
          summary: "The latest scheduled backup of {{ $labels.name }} failed."
      - alert: ElectedBackupOld
        expr: |
          max by (kind, namespace, name) (elected_backup_schedule_enabled) == 1
            and on (kind, namespace, name) (elected_backup_schedule_enabled offset 26h) == 1
            unless on (kind, namespace, name) time() - elected_backup_last_success_timestamp_seconds < 26 * 3600
        labels: {severity: warning}
        annotations:
          summary: "No scheduled backup of {{ $labels.name }} has succeeded for 26 hours."
      - alert: ElectedCertificateExpiring
        expr: min by (kind, namespace, name) (elected_certificate_expiry_timestamp_seconds) - time() < 7 * 86400
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A certificate of {{ $labels.name }} expires within a week."
      # While etcd's leader applies slowly it renews no lease, so clients lose their locks and elections.
      - alert: ElectedSlowApply
        expr: |
          max by (namespace, name, pod) (
            increase(etcd_server_slow_apply_total{elected_engine="etcd"}[5m]) > 10
            or etcd_server_proposals_committed_total{elected_engine="etcd"} - etcd_server_proposals_applied_total > 1000
            or rate(write_final_proc_time_ms_sum{elected_engine="zookeeper"}[5m]) / rate(write_final_proc_time_ms_count[5m]) > 100
            or rate(kudu_master_op_apply_run_time_sum{elected_engine="kudu"}[5m]) / rate(kudu_master_op_apply_run_time_count[5m]) > 100e3
          )
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.pod }} is slow to apply writes. Look for a slow disk, a CPU limit or large requests."
      - alert: ElectedSlowFsync
        expr: |
          max by (namespace, name, pod) (
            histogram_quantile(0.99, rate(etcd_disk_wal_fsync_duration_seconds_bucket{elected_engine="etcd"}[5m])) > 0.5
            or rate(fsynctime_sum{elected_engine="zookeeper"}[5m]) / rate(fsynctime_count[5m]) > 100
            or rate(kudu_tablet_00000000000000000000000000000000_log_sync_latency_sum{elected_engine="kudu"}[5m])
              / rate(kudu_tablet_00000000000000000000000000000000_log_sync_latency_count[5m]) > 100e3
          )
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The log disk of {{ $labels.pod }} is slow to sync."
      - alert: ElectedEtcdNearQuota
        expr: |
          max by (namespace, name) (etcd_mvcc_db_total_size_in_bytes{elected_engine="etcd"} / etcd_server_quota_backend_bytes) > 0.85
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.name }} has used 85% of its quota, and takes no writes once it is full."
      # From the kubelets' metrics, for the claims of clusters that the operator knows.
      - alert: ElectedDiskFilling
        expr: |
          min by (namespace, name, persistentvolumeclaim) (label_replace(
            kubelet_volume_stats_available_bytes / (kubelet_volume_stats_available_bytes + kubelet_volume_stats_used_bytes) < 0.15,
            "name", "$1", "persistentvolumeclaim", "(?:data|log)-(.+)-[0-9]+"
          )) and on (namespace, name) elected_voters
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.persistentvolumeclaim }} is 85% full, and its member stops once it is full. Raise the size in spec.storage."
      - alert: ElectedOperatorFilling
        expr: elected_operator_memory_used_ratio > 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The operator will soon refuse new clusters and groups. Raise its memory limit.
      - alert: ElectedOperatorCannotWatch
        expr: elected_operator_unwatched_kinds > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The operator misses changes, so status may be wrong. Its log and /readyz name the kinds.
      - alert: ElectedOperatorDown
        expr: absent(elected_operator_leader == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No operator replica leads. Clusters serve on, but nothing is repaired, and the other alerts are silent.
