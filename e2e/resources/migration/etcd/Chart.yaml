apiVersion: v2
name: etcd
version: 0.0.1
