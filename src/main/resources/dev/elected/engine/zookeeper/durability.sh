# Sourced by start.sh. Mends what a kill or a power cut can leave, and syncs what the server does not.
# Sets from_log_alone.
# shellcheck shell=bash disable=SC2034,SC2154
snapshot_dir=$data/zookeeper/version-2
log_dir=$log_root/zookeeper-log/version-2

# A founder does not sync its first snapshot, so a power cut can leave that empty. It held the empty
# tree, and while it is there no log has been purged. So the log alone gives all that was acknowledged.
from_log_alone=false
for first in "$snapshot_dir"/snapshot.0{,.gz,.snappy}; do
  if [ -e "$first" ] && [ ! -s "$first" ]; then
    from_log_alone=true
    touch "$log_root/zookeeper-log/initialize"
  fi
done

# A follower stores what it has missed before it stores the leader's epoch, and cannot start if it
# ends in between. With no such file, it takes the epoch of its last transaction.
# logback.xml writes the errors, which outlive the container.
epoch=$snapshot_dir/currentEpoch
[ -s "$epoch.tmp" ] || rm -f "$epoch.tmp"
behind='The current epoch, [0-9a-f]+, is older than the last zxid, ([0-9]+)'
if [[ -s /tmp/peer-errors && -s $epoch && $(</tmp/peer-errors) =~ $behind ]] &&
  (($(<"$epoch") < BASH_REMATCH[1] >> 32)); then
  echo "elected: the server ended while it caught up, so its epoch is taken from its data" >&2
  rm "$epoch"
fi
rm -f /tmp/peer-errors

# The server cannot read a log that it began and never wrote to.
last_log=$(newest "$log_dir"/log.*)
if [ -n "$last_log" ] && [ ! -s "$last_log" ]; then
  echo "elected: $last_log is empty, so it is deleted" >&2
  rm "$last_log"
fi

# The server serves all that it reads in its logs, though it may have been killed before it synced that.
[ ! -d "$log_dir" ] || sync "$log_dir"/log.* "$log_dir"

# It syncs no snapshot of its own making. Yet one can be its only record of what it got from a leader,
# and once it has three, it deletes all older ones and their logs, as it starts and every hour.
synced=
sync_snapshots() {
  local all=("$snapshot_dir"/snapshot.*) now
  ((${#all[@]} > 0)) || return 0
  now=$(stat -c '%n %s %y' "${all[@]}")
  [ "$now" = "$synced" ] || { sync "${all[@]}" "$snapshot_dir" && synced=$now; }
}
sync_snapshots
while sleep 1; do sync_snapshots 2>/dev/null || true; done &
