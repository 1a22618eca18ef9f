#!/usr/bin/python
"""Tells in which process it runs and what it finds there, and then changes all of that."""

import ctypes
import os
import random
import signal
import sys

from ansible.module_utils import basic

module = basic.AnsibleModule({"unclosed": {}, "note": {}, "end": {"choices": ["crash", "signal"]}})
found = [os.getcwd(), os.umask(0o777), os.environ.get("LODGER"), hasattr(basic, "lodger"), sys.stdin.read()]
os.chdir("/")
os.environ["LODGER"] = basic.lodger = "was here"
if module.params["unclosed"]:
    os.umask(0o22)
    basic.lodger = open(module.params["unclosed"], "w")
    basic.lodger.write("written")
    libc = ctypes.CDLL(None)
    libc.fopen.restype = ctypes.c_void_p
    libc.fputs(b"written in C", ctypes.c_void_p(libc.fopen(module.params["unclosed"].encode() + b".c", b"w")))
if module.params["end"] == "crash":
    raise RuntimeError("no such luck")
if module.params["end"] == "signal":
    os.kill(os.getpid(), signal.SIGKILL)
module.exit_json(
    pid=os.getpid(),
    parent=os.getppid(),
    chance=random.random(),
    found=found,
    note=module.params["note"],
    turn=os.environ.get("TURN"),
    search_path=os.environ["PATH"],
    started_with=open("/proc/self/environ", errors="replace").read(),
    customised=hasattr(sys, "customised"),
)
