#!/bin/sh
# member.sh start|stop|upgrade: what the chart's scripts do to the list of members.
set -eu
scheme=${ETCD_LISTEN_CLIENT_URLS%%:*}
listed=$(echo "$ETCD_INITIAL_CLUSTER" | tr , '\n' | cut -d= -f1)
endpoints=$(for name in $listed; do printf '%s,' "$scheme://$name.$ETCD_CLUSTER_DOMAIN:2379"; done)
ctl() {
  [ "$scheme" = http ] || set -- --cacert /certs/ca.crt --cert /certs/tls.crt --key /certs/tls.key "$@"
  [ -z "${ETCD_ROOT_PASSWORD_FILE:-}" ] || set -- --user "root:$(cat "$ETCD_ROOT_PASSWORD_FILE")" "$@"
  etcdctl --endpoints "${endpoints%,}" "$@"
}
own_id() { echo "$1" | grep -F "$ETCD_INITIAL_ADVERTISE_PEER_URLS" | cut -d, -f1; }

case $1 in
stop) exec >/dev/null && ctl member remove "$(own_id "$(ctl member list)")" && exit ;;
upgrade)
  ctl member list | while IFS=', ' read -r id _ name _; do echo "$listed" | grep -qx "$name" || ctl member remove "$id"; done
  exit
  ;;
esac

# A member that the others no longer list starts over, and adds itself with a vote.
if [ -d "$ETCD_DATA_DIR/member" ] && [ "$(echo "$listed" | wc -l)" -gt 1 ] && members=$(ctl member list) && [ -z "$(own_id "$members")" ]; then
  ETCD_INITIAL_CLUSTER=$(ctl member add "$ETCD_NAME" --peer-urls "$ETCD_INITIAL_ADVERTISE_PEER_URLS" | grep ^ETCD_INITIAL_CLUSTER= | cut -d'"' -f2)
  [ -n "$ETCD_INITIAL_CLUSTER" ]
  rm -rf "$ETCD_DATA_DIR"
  export ETCD_INITIAL_CLUSTER_STATE=existing
fi
if [ ! -d "$ETCD_DATA_DIR" ] && [ -z "${ETCD_INITIAL_CLUSTER_STATE:-}" ] && [ -n "${ETCD_ROOT_PASSWORD_FILE:-}" ] && [ "${ETCD_NAME##*-}" = 0 ]; then
  (
    until ctl user add "root:$(cat "$ETCD_ROOT_PASSWORD_FILE")" || ctl user get root; do sleep 1; done
    until ctl user grant-role root root && ctl auth enable; do sleep 1; done
  ) &
fi
exec etcd
