# What start.sh and ready.sh share: reading a master's disk and its gauges.
# shellcheck shell=bash disable=SC2034
catalog=00000000000000000000000000000000
wal=/data/kudu-wal
! grep -qx "${POD_NAME##*-}" /etc/elected/log-disks || wal=/log/kudu-wal
consensus=$wal/consensus-meta/$catalog

# Masters know each other by this name, and Kudu would end if the user's ID had none.
export KUDU_USER_NAME=kudu

kudu() { /opt/kudu/bin/kudu "$@"; }

# Prints "HOST UUID VOTER|NON_VOTER" for each master in the committed configuration on this disk.
# Reading takes a process of Kudu's, so the answer is kept until the file changes.
peers_on_disk() {
  local version kept=/tmp/peers-on-disk
  version=$(cksum <"$consensus") || return
  if [ ! -e "$kept" ] || [ "$(head -n 1 "$kept")" != "$version" ]; then
    {
      echo "$version"
      kudu pbc dump "$consensus" | while read -r key value; do
        case $key in
          permanent_uuid:) uuid=$value ;;
          member_type:) type=$value ;;
          host:) echo "${value//\"/} ${uuid//\"/} $type" ;;
        esac
      done
    } >"$kept.$BASHPID" && mv "$kept.$BASHPID" "$kept" || return
  fi
  tail -n +2 "$kept"
}

# standing ADDRESS: prints "leads TERM" or "follows TERM", and fails for a master that does neither.
standing() {
  local page name
  local -A gauge
  local names=(raft_term num_raft_leaders time_since_last_leader_heartbeat failed_elections_since_stable_leader)
  # shellcheck disable=SC2016 # the address stays an argument
  page=$(timeout 2 bash -c 'exec 3<>"/dev/tcp/$1/8051" && printf "GET %s HTTP/1.0\r\n\r\n" "$2" >&3 && exec cat <&3' \
    - "$1" "/metrics?compact=1&level=debug&metrics=$(IFS=, && echo "${names[*]}")" 2>/dev/null) || return
  for name in "${names[@]}"; do
    [[ $page =~ \"$name\",\"value\":([0-9]+) ]] || return
    gauge[$name]=${BASH_REMATCH[1]}
  done
  if ((gauge[num_raft_leaders] > 0)); then
    echo "leads ${gauge[raft_term]}"
  else
    ((gauge[time_since_last_leader_heartbeat] > 0 && gauge[failed_elections_since_stable_leader] == 0)) &&
      echo "follows ${gauge[raft_term]}"
  fi
}
