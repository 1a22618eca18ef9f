#!/usr/bin/python
"""Adds a line to a file, and tells how many it has."""

import os
import time

from ansible.module_utils.basic import AnsibleModule

module = AnsibleModule(
    argument_spec={"path": {"required": True}, "phrase": {"no_log": True}, "wait": {"type": "int", "default": 0}},
    supports_check_mode=True,
)
path = module.params["path"]
with open(path, "a+") if not module.check_mode else open(os.devnull, "a+") as file:
    file.write("%d\n" % os.getpid())
    file.seek(0)
    count = len(file.readlines())
time.sleep(module.params["wait"])
module.exit_json(
    changed=True,
    count=count,
    over_ssh="SSH_CONNECTION" in os.environ,
    colour=os.environ.get("COLOUR"),
    trap="{{ 6 * 7 }}",
    diff={"before": "fewer\n", "after": "more\n"},
    ansible_facts={"tallied": count},
)
