# Continues the container of common.yaml. It syncs its log as ours do, since Kudu would otherwise lose acknowledged writes.
          image: docker.io/apache/kudu:1.18.1-ubuntu
          command:
            - kudu
            - master
            - run
            - --fs_wal_dir=/data/kudu
            - --master_addresses=$(MEMBERS)
            - --log_force_fsync_all=true
            - --superuser_acl=kudu
            - --logtostderr
            - --unlock_experimental_flags
            - --wall_clock_jump_detection=disabled
            - --time_source=system_unsync
            - --unlock_unsafe_flags
          readinessProbe: {tcpSocket: {port: 7051}, periodSeconds: 2}
