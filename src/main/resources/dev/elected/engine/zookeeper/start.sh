#!/usr/bin/env bash
# Starts ZooKeeper with the operator's settings and the membership that its own disk holds.
# shellcheck source=src/main/resources/dev/elected/engine/admit.sh
source /etc/elected/admit.sh

# Snapshots alone are old data. The marks cannot tell that the log was on a disk which is not here.
if [ "$boot" = RESUME ] && [ "$log_root" = "$data" ] && [ ! -d "$data/zookeeper-log" ]; then
  refuse "this member's disk is blank (no log in $data), so it must be replaced before it starts"
fi

# The server writes each committed configuration beside zoo.cfg, so that lives on the disk too.
conf=$data/conf
mkdir -p "$conf" "$data/zookeeper" "$log_root/zookeeper-log"
echo "$id" >"$data/zookeeper/myid"

# newest FILE...: the one whose name ends in the highest hexadecimal number, if any.
newest() {
  local file number highest=0 found=
  for file; do
    number=${file##*.}
    if [[ $number =~ ^[0-9a-f]+$ ]] && ((16#$number > highest)); then
      highest=$((16#$number)) found=$file
    fi
  done
  echo "$found"
}

committed=$(newest "$conf"/zoo.cfg.dynamic.*)
[ -z "$committed" ] || refuse_copy "$(sed -n "s/^server\.$id=\([^:]*\):.*/\1/p" "$committed")"

if [ -n "$committed" ] && grep -q "^server\.$id=" "$committed"; then
  dynamic=$committed
else
  # A server cannot start unless it is listed, and a joiner's committed configuration lacks it.
  # The name must not end in hex digits, which would be read as a version.
  dynamic=$conf/zoo.cfg.initial
  if [ -n "$committed" ]; then
    grep -h '^server\.' "$committed"
    grep "^server\.$id=" "$files/peers"
  elif [ "$boot" = FOUND ]; then
    cat "$files/founders"
  else
    cat "$files/peers"
  fi >"$dynamic"
  rm -f "$conf/zoo.cfg.dynamic.next"
fi

# Without this file, a server with no data takes no part in elections.
snapshots=("$data"/zookeeper/version-2/snapshot.*)
rm -f "$log_root/zookeeper-log/initialize"
if [ "$boot" = FOUND ] && ((${#snapshots[@]} == 0)); then
  touch "$log_root/zookeeper-log/initialize"
fi

# shellcheck source=src/main/resources/dev/elected/engine/zookeeper/durability.sh
source "$files/durability.sh"

metrics=(lib/zookeeper-prometheus-metrics-*.jar)
{
  # First, so that the user's settings win.
  ((${#metrics[@]} == 0)) || echo metricsProvider.className=org.apache.zookeeper.metrics.prometheus.PrometheusMetricsProvider
  # With no core to spare, handing each observation to a thread costs more than recording it. With
  # many, the requests' threads would queue for the provider's locks.
  (($(nproc) > 2)) || echo metricsProvider.numWorkerThreads=0
  cat "$files/zoo.cfg"
  echo "DigestAuthenticationProvider.superDigest=$(</etc/elected-verifiers/super-digest)"
  echo "dataLogDir=$log_root/zookeeper-log"
  echo "dynamicConfigFile=$dynamic"
} >"$conf/zoo.cfg"

# The server notices a new file, but not the link by which the kubelet swaps a Secret. So a member
# whose restart is held up still gets renewed certificates.
copy_certificates() {
  for name in {peer,server}{.pem,-ca.jks}; do
    [ ! "/etc/elected-tls/$name" -nt "/tmp/$name" ] || { cp "/etc/elected-tls/$name" /tmp/.new && mv /tmp/.new "/tmp/$name"; }
  done
}
if [ -d /etc/elected-tls ]; then
  copy_certificates
  while sleep 10; do copy_certificates || true; done &
fi

# A quarter of the memory, and at least 160 MiB, stays outside the heap.
memory=$((MEMORY_LIMIT_MIB < MEMORY_BUDGET_MIB ? MEMORY_LIMIT_MIB : MEMORY_BUDGET_MIB))
heap=$((memory - (memory / 4 > 160 ? memory / 4 : 160)))
heap=$((heap > memory / 4 ? heap : memory / 4))

# glibc would keep up to eight pools of memory for each of the node's cores.
export MALLOC_ARENA_MAX=${MALLOC_ARENA_MAX:-2}

mapfile -t options <"$files/jvm-options"
grep -qE '^-(Xmx|XX:Max(HeapSize|RAMPercentage|RAMFraction|RAM)=)' "$files/jvm-options" || options+=("-Xmx${heap}m")
! $from_log_alone || options+=(-Dzookeeper.snapshot.trust.empty=true)

# The server starts through classes that sync its files and, with spec.auth, check logins and paths.
base64 -d "$files/durability.jar.base64" >/tmp/durability.jar
main=DurablePeerMain jars='lib/*:/tmp/durability.jar'
if [ -e "$files/logins.jar.base64" ]; then
  base64 -d "$files/logins.jar.base64" >/tmp/logins.jar
  main=AuthPeerMain jars+=:/tmp/logins.jar
fi
java "${options[@]}" -cp "$jars" "org.apache.zookeeper.server.quorum.$main" "$conf/zoo.cfg" &
server=$!
bash /etc/elected/watchdog.sh "$server" &

# The server has no orderly shutdown. Asked to end, its JVM hangs for 300 ms with its connections
# open, and a leader's followers would wait that long to elect another.
trap 'kill -KILL "$server"' TERM
wait "$server"
