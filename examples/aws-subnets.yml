# Removes the subnets of tagged VPCs, region by region. It needs Ansible with amazon.aws, and boto3: see docs/bridge.md.
#
#   Against an emulator:  playhead run aws-subnets.yml -e endpoint=http://127.0.0.1:5000
#   Against AWS itself:   playhead run aws-subnets.yml -e really_use_aws=true
- name: Remove subnets region by region
  hosts: localhost
  gather_facts: false
  vars:
    regions: [eu-west-1, us-east-2]
    vpc_filters:
      tag:playhead-example: disposable
  module_defaults:
    group/aws:
      endpoint_url: "{{ endpoint | default(omit, true) }}"
  tasks:
    - name: Refuse to reach AWS by accident
      assert:
        that: endpoint | default('', true) | length > 0 or really_use_aws | default(false) | bool
        fail_msg: This deletes subnets. Give -e endpoint=URL for an emulator, or -e really_use_aws=true.
        quiet: true

    - foreach: region in regions
      block:
        - name: "Find the VPCs of {{ region }}"
          amazon.aws.ec2_vpc_net_info:
            region: "{{ region }}"
            filters: "{{ vpc_filters }}"
          register: networks

        - foreach: vpc in networks.vpcs
          block:
            - name: "List the subnets of {{ vpc.id }}"
              amazon.aws.ec2_vpc_subnet_info:
                region: "{{ region }}"
                filters:
                  vpc-id: "{{ vpc.id }}"
              register: listing

            - name: Ask before deleting
              pause:
                prompt: "Type yes to delete {{ listing.subnets | map(attribute='cidr_block') | join(', ') }} in {{ region }}"
              when: listing.subnets | length > 0
              register: answer

            # A pause that nobody can answer goes on, so only a typed yes counts.
            - name: Remove each subnet
              amazon.aws.ec2_vpc_subnet:
                region: "{{ region }}"
                vpc_id: "{{ vpc.id }}"
                cidr: "{{ subnet.cidr_block }}"
                state: absent
              foreach: subnet in listing.subnets
              loop_control:
                label: "{{ subnet.cidr_block }}"
              when: answer.user_input | default('') == 'yes'
