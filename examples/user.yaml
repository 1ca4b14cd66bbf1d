# A login for one application, in the Secret shop-user. The cluster needs auth: {} in its spec.
apiVersion: elected.dev/v1
kind: ElectedUser
metadata:
  name: shop
spec:
  clusterRef:
    name: zk
