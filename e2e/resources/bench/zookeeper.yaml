# Continues the container of common.yaml.
          image: docker.io/library/zookeeper:3.9.4
          command:
            - bash
            - -c
            - |
              echo "${POD##*-}" >/data/myid
              printf '%s\n' dataDir=/data clientPort=2181 tickTime=500 initLimit=20 syncLimit=6 standaloneEnabled=false \
                quorumListenOnAllIPs=true electionPortBindRetry=0 admin.enableServer=false cnxTimeout=2000 \
                fastleader.maxNotificationInterval=1000 $MEMBERS \
                metricsProvider.className=org.apache.zookeeper.metrics.PROVIDER >/data/zoo.cfg
              exec java -Xmx768m -cp 'lib/*:/conf' org.apache.zookeeper.server.quorum.QuorumPeerMain /data/zoo.cfg
          readinessProbe:
            exec: {command: [bash, -c, 'exec 3<>/dev/tcp/127.0.0.1/2181 && printf srvr >&3 && grep -q ^Mode <&3']}
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 2
