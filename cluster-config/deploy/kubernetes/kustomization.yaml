# Make the secrets firn and firn-tls as docs/deploying.md says, name your image below, and: kubectl apply -k .
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [firn.yaml]
configMapGenerator:
  - name: firn
    files: [firn.conf]
images:
  - name: firn
    newName: firn
