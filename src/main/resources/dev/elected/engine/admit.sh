# Sourced first by a start script. Ends it unless this member may start on these disks.
# Sets id, boot (FOUND, JOIN or RESUME), files, data, log_root and self, its host name.
# shellcheck shell=bash disable=SC2034
set -euo pipefail
shopt -s nullglob

refuse() {
  echo "elected: $*" >&2
  exit 78
}

# One version of the files, even if the kubelet swaps them meanwhile.
files=$(readlink -f /etc/elected/..data)
data=/data
id=${POD_NAME##*-}
log_root=$data
! grep -qx "$id" "$files/log-disks" || log_root=/log
cluster=$(<"$files/cluster-id")

# A pod that was restored into another namespace comes with the original's files, and would join it.
# The kubelet writes the pod's full name into /etc/hosts.
namespace=$(<"$files/namespace")
self=$POD_NAME.$namespace.svc
if [[ $(</etc/hosts) =~ $POD_NAME\.[^.[:space:]]+\.([^.]+)\.svc && ${BASH_REMATCH[1]} != "$namespace" ]]; then
  refuse "this pod is a copy of $self, so it does not start; see the status of its ElectedCluster"
fi

# refuse_copy HOST: the name that the disk has for this member.
refuse_copy() { [[ -z $1 || $1 == "$self" ]] || refuse "this disk is a copy of that of $1, whose cluster it would join"; }

boot=
while read -r member how; do
  [ "$member" != "$id" ] || boot=$how
done <"$files/boots"
[ -n "$boot" ] || refuse "member $id has no seat in the cluster"

# Both disks are marked: a member that kept its snapshots and lost its log would vote with old data.
for disk in "$data" "$log_root"; do
  mark=$disk/elected-member
  if [ -s "$mark" ]; then
    [ "$(<"$mark")" = "v1 $cluster $id" ] || refuse "$disk belongs to another member or cluster: $(<"$mark")"
  elif [ "$boot" = RESUME ]; then
    refuse "this member's disk is blank ($disk), so it must be replaced before it starts"
  else
    echo "v1 $cluster $id" >"$mark"
    sync "$mark" "$disk"
  fi
done
