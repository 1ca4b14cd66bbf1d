# Sourced by start.sh. Mends what a kill or a power cut can leave. Sets from_log_alone.
# shellcheck shell=bash disable=SC2034,SC2154
snapshot_dir=$data/zookeeper/version-2
log_dir=$log_root/zookeeper-log/version-2

# A founder that an earlier release started did not sync its first snapshot, so that can be empty. It held
# the empty tree, and while it is there no log has been purged. So the log alone gives all that was acknowledged.
from_log_alone=false
for first in "$snapshot_dir"/snapshot.0{,.gz,.snappy}; do
  if [ -e "$first" ] && [ ! -s "$first" ]; then
    from_log_alone=true
    touch "$log_root/zookeeper-log/initialize"
  fi
done

# The server cannot read a log that it began and never synced, which is shorter than its header or all zeros.
last_log=$(newest "$log_dir"/log.*)
if [ -n "$last_log" ] && size=$(stat -c %s "$last_log") && { ((size < 16)) || cmp -s -n "$size" "$last_log" /dev/zero; }; then
  echo "elected: $last_log is empty, so it is deleted" >&2
  rm "$last_log"
fi

# The server serves and purges by what it reads, though it may have been killed before it synced that.
for dir in "$snapshot_dir" "$log_dir"; do
  [ ! -d "$dir" ] || sync "$dir"/* "$dir"
done
