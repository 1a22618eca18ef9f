# Loops whose inner list depends on the outer item, with no include files.
- name: Visit each subnet of each network of each region
  hosts: canary
  gather_facts: false
  vars:
    networks:
      north: [net-1, net-2]
      south: [net-3]
    subnets:
      net-1: [192.0.2.0/26, 192.0.2.64/26]
      net-2: [198.51.100.0/24]
      net-3: [203.0.113.0/24]

  tasks:
    - name: Each region
      foreach: region in networks.keys() | list
      block:
        - name: List the networks
          command: "echo {{ networks[region] | join(' ') }}"
          register: listing
          changed_when: false

        # This list comes from a result of the same iteration.
        - name: Each network
          foreach: network in listing.stdout.split()
          block:
            - name: Check each subnet
              debug:
                msg: "{{ region }} / {{ network }} / {{ subnet }}"
              foreach: subnet in subnets[network]

    - name: The same walk as one task
      debug:
        msg: "{{ item.0 }} / {{ item.1 }} / {{ item.2 }}"
      with_nested_dependents:
        - networks.keys() | list
        - networks[item.0]
        - subnets[item.1]
