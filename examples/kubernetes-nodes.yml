# Only reads. It needs a cluster: your kubeconfig, or K8S_AUTH_HOST and K8S_AUTH_API_KEY.
- name: Find Kubernetes nodes by a wildcard
  hosts: localhost
  gather_facts: false
  vars:
    size_label: node.kubernetes.io/instance-type
  tasks:
    - name: Find the xlarge nodes
      k8s_info:
        kind: Node
        label_selectors: ["{{ size_label }}=*.xlarge"]
      register: nodes

    - name: Name them
      debug:
        msg: "{{ nodes.resources | map(attribute='metadata.name') | join(', ') or 'No node matches' }}"
