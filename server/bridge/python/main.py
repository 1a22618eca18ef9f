"""Playhead's helper: answers calls on descriptors 3 and 4 until Playhead closes them."""

import os
import shutil
import signal
import sys

from playhead_bridge.channel import Channel

IMPORT_SECONDS = 300


def main():
    scratch, seconds = sys.argv[1], int(sys.argv[2])
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # These reach Playhead too. Waiting for it to go leaves the chance to clean up.
    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, lambda *_: None)
    for descriptor in (3, 4):
        os.set_inheritable(descriptor, False)
    channel = Channel(os.fdopen(3, "rb"), os.fdopen(4, "wb"), seconds)
    # Importing Ansible may hang too.
    signal.alarm(IMPORT_SECONDS)
    from playhead_bridge import inventory, names, session, templating, workers

    signal.alarm(0)
    channel.methods = {
        "start": session.start,
        "add_folders": session.add_folders,
        "resolve": names.resolve,
        "group": names.group,
        "find_plugin": templating.find_plugin,
        "apply": templating.apply,
        "lookup": templating.lookup,
        "inventory": inventory.read,
        "fork": workers.fork,
    }
    try:
        channel.serve()
    finally:
        # Playhead may have been killed, and then nobody else removes it.
        shutil.rmtree(scratch, ignore_errors=True)


main()
