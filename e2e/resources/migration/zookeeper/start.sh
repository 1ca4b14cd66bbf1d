#!/usr/bin/env bash
# Writes the whole config from the environment, whatever the server has learned since its last start.
set -euo pipefail
conf=/tmp/conf data=/bitnami/zookeeper/data
rm -rf $conf
mkdir -p $conf $data
echo $((${HOSTNAME##*-} + MIN_SERVER_ID)) >$data/myid
read -ra servers <<<"$ZOO_SERVERS"
read -ra flags <<<"${JVMFLAGS:-}"

section() { echo "$1 { org.apache.zookeeper.server.auth.DigestLoginModule required $2; };" >>$conf/jaas.conf; }
logins() {
  IFS=, read -ra users <<<"$1"
  IFS=, read -ra passwords <<<"$(<"$2")"
  for i in "${!users[@]}"; do printf 'user_%s="%s" ' "${users[i]}" "${passwords[i]}"; done
}
{
  echo "tickTime=$ZOO_TICK_TIME"
  echo "initLimit=$ZOO_INIT_LIMIT"
  echo "syncLimit=$ZOO_SYNC_LIMIT"
  echo "maxClientCnxns=$ZOO_MAX_CLIENT_CNXNS"
  echo "maxSessionTimeout=$ZOO_MAX_SESSION_TIMEOUT"
  echo "4lw.commands.whitelist=$ZOO_4LW_COMMANDS_WHITELIST"
  printf '%s\n' "dataDir=$data" clientPort=2181 admin.enableServer=false electionPortBindRetry=0
  [ "${ZOO_RECONFIG_ENABLED:-no}" != yes ] || echo reconfigEnabled=true
  if ((${#servers[@]} > 1)); then
    for server in "${servers[@]}"; do echo "server.${server##*::}=${server%::*};2181"; done
  fi
  if [ "$ZOO_ENABLE_AUTH" = yes ]; then
    printf '%s\n' authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider fips-mode=false
    section Server "$(logins "$ZOO_SERVER_USERS" "$ZOO_SERVER_PASSWORDS_FILE")"
  fi
  if [ "$ZOO_ENABLE_QUORUM_AUTH" = yes ]; then
    printf 'quorum.auth.%s=true\n' enableSasl learnerRequireSasl serverRequireSasl
    echo fips-mode=false
    section QuorumServer "$(logins "$ZOO_QUORUM_SERVER_USERS" "$ZOO_QUORUM_SERVER_PASSWORDS_FILE")"
    section QuorumLearner "username=\"$ZOO_QUORUM_LEARNER_USER\" password=\"$(<"$ZOO_QUORUM_LEARNER_PASSWORD_FILE")\""
  fi
  if [ -d /certs ]; then
    cat /certs/tls.key /certs/tls.crt >$conf/own.pem
    cp /certs/ca.crt $conf/ca.pem
    echo serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory
    printf '%s\n' ssl.{,quorum.}keyStore.location=$conf/own.pem ssl.{,quorum.}trustStore.location=$conf/ca.pem
  fi
  [ -z "${ZOO_TLS_CLIENT_ENABLE:-}" ] || printf '%s\n' "secureClientPort=$ZOO_TLS_PORT_NUMBER" "ssl.clientAuth=$ZOO_TLS_CLIENT_AUTH"
  [ -z "${ZOO_TLS_QUORUM_ENABLE:-}" ] || echo sslQuorum=true
  for name in "${!ZOO_CFG_@}"; do
    key=${name#ZOO_CFG_}
    echo "${key//_/.}=${!name}"
  done
} >$conf/zoo.cfg
[ ! -e $conf/jaas.conf ] || flags+=("-Djava.security.auth.login.config=$conf/jaas.conf")
exec java "-Xmx${ZOO_HEAP_SIZE}m" "${flags[@]}" -cp 'lib/*:/conf' org.apache.zookeeper.server.quorum.QuorumPeerMain $conf/zoo.cfg
