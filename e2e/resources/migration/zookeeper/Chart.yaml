apiVersion: v2
name: zookeeper
version: 0.0.1
