#!/usr/bin/env bash
# Starts a Kudu master with the list of masters that its own disk holds, the one list that it
# always accepts. Only a master that has never been in the configuration asks to be added.
# shellcheck source=src/main/resources/dev/elected/engine/admit.sh
source /etc/elected/admit.sh
# shellcheck source=src/main/resources/dev/elected/engine/kudu/master.sh
source "$files/master.sh"
trap 'exit 0' TERM

mapfile -t flags <"$files/flags"
mapfile -t hosts <"$files/peers"
directories=("--fs_wal_dir=$wal" "--fs_data_dirs=$data/kudu")
# Holds a joiner's UUID while its directories are made anew.
kept_uuid=$data/kudu-uuid

# Not so for a first start or a copy that broke off, nor for the draft that a joiner starts with:
# a first configuration with several masters, where the cluster's own had one.
has_catalog() {
  [ -e "$consensus" ] && [ -e "$wal/tablet-meta/$catalog" ] || return
  local tablet config
  tablet=$(kudu pbc dump "$wal/tablet-meta/$catalog") || refuse "the catalog's metadata in $wal cannot be read"
  config=$(kudu pbc dump "$consensus") || refuse "$consensus cannot be read"
  [[ $tablet == *"tablet_data_state: TABLET_DATA_READY"* && $config != *"opid_index: -1"*"peers {"*"peers {"* ]]
}

is_listed() { [[ $'\n'$(peers_on_disk) == *$'\n'"$self "* ]]; }

erase() { rm -rf "$wal" "$data/kudu"; }

# The leader holds every acknowledged write. So does a lone peer, which may need this vote to lead.
source_of_copy() {
  local host
  for host in "${hosts[@]}"; do
    if [ "$host" != "$self" ] && { ((${#hosts[@]} == 2)) || [[ $(standing "$host") == leads* ]]; }; then
      echo "$host"
      return
    fi
  done
  return 1
}

# Kudu cannot take up a join that broke off, and the configuration may hold this UUID already.
copy_catalog() {
  local from
  until from=$(source_of_copy) && erase &&
    kudu fs format "${directories[@]}" "--uuid=$(<"$kept_uuid")" &&
    kudu local_replica copy_from_remote "$catalog" "$from:7051" "${directories[@]}"; do
    echo "Waiting for a leader to copy the catalog from."
    sleep 1
  done
  sync --file-system "$wal" "$data"
}

[ ! -e "$consensus" ] || refuse_copy "$(peers_on_disk | grep -o -m 1 "^$POD_NAME\.[^ ]*")"

# A power cut can leave a new block container with its space reserved and its list of blocks empty.
# Kudu cannot start with that. Nothing refers to a block until the list is synced.
for list in "$data"/kudu/data/*.metadata; do
  [ ! -s "$list" ] || continue
  echo "elected: $list is empty, so its container is deleted" >&2
  rm -f "${list%.metadata}.data" "$list"
done

joins=false
case $boot in
  FOUND) has_catalog || erase ;;
  JOIN)
    if ! has_catalog || ! is_listed; then
      if [ ! -s "$kept_uuid" ] && [ -e "$wal/instance" ]; then
        kudu pbc dump "$wal/instance" | sed -n 's/^uuid: "\(.*\)"$/\1/p' >"$kept_uuid"
        sync "$kept_uuid" "$data"
      fi
      if [ -s "$kept_uuid" ]; then copy_catalog; else erase; fi
      has_catalog && is_listed || joins=true
    fi
    ;;
  *) has_catalog || refuse "this member's disk is blank (no catalog in $wal), so it must be replaced before it starts" ;;
esac

if [ -e "$consensus" ]; then
  mapfile -t hosts < <({ peers_on_disk && echo "$self"; } | cut -d ' ' -f 1 | sort -u)
fi
if $joins; then
  flags+=("--master_address_add_new_master=$self:7051") # so that it stands in no election
fi

/opt/kudu/bin/kudu master run "${flags[@]}" "${directories[@]}" "--rpc_advertised_addresses=$self:7051" \
  "--master_addresses=$(IFS=, && echo "${hosts[*]/%/:7051}")" "--master_auto_join_cluster=$joins" &
master=$!

# As a container's first process, Kudu would outlive SIGTERM. It has no orderly stop, but the
# operator moves leadership when it sees a leader's pod terminating, and gets five seconds for that.
# shellcheck disable=SC2317 # the trap calls it
stop() {
  local deadline=$((SECONDS + 5))
  while ((SECONDS < deadline && $(peers_on_disk | wc -l) > 1)) && [[ $(standing 127.0.0.1) == leads* ]]; do
    sleep 0.2
  done
  kill -KILL "$master"
  exit 0
}
trap stop TERM
status=0
wait "$master" || status=$?

# A joiner ends if the leader cannot reach it, and its Service may reach the leader's node a moment
# after its own. The kubelet would count that as a crash, and wait ever longer.
tries=${1:-1}
if $joins && ((status == 1 && tries < 5)); then
  exec bash /etc/elected/start.sh $((tries + 1))
fi
exit "$status"
