"""
Ansible packs a module with all that it imports once a run, which takes far longer than running it. This keeps what it
has packed for later runs, for as long as every file that went into it is unchanged and the same collections are installed.
"""

import contextlib
import glob
import inspect
import json
import os
import re
import sys

from ansible import constants
from ansible.plugins import action
from ansible.utils.collection_loader import AnsibleCollectionConfig

from . import kept, session

OF_THE_RUN = os.path.join(constants.DEFAULT_LOCAL_TMP, "ansiballz_cache")

asked_for = set()
# The files of the modules that the running task has sent. Its action may choose any.
of_the_task = set()
# While a module is being packed: the state of each file that is opened, and the files that were made.
packings = []


def install():
    """An Ansible that packs in another way does so in each run."""
    pack = getattr(action, "modify_module", None)
    if pack is None or not {"module_name", "module_path"} <= inspect.signature(pack).parameters.keys():
        return

    def keeping(*args, **keywords):
        given = inspect.signature(pack).bind(*args, **keywords).arguments
        name, source = given["module_name"], os.path.abspath(given["module_path"])
        of_the_task.add(source)
        if source in asked_for or has_own_module_utils():
            return pack(*args, **keywords)
        asked_for.add(source)
        entry = kept.entry(name)
        # One Python may find another Ansible from one day to the next, while the files of the first are still there.
        origin = [source, constants.__file__, *installed_collections()]
        # Without the folder, or with a damaged entry, Ansible packs the module as it always does.
        with contextlib.suppress(OSError, ValueError):
            restore(entry, origin)
        read, made = {source: state_of(source)}, []
        packings.append((read, made))
        try:
            return pack(*args, **keywords)
        finally:
            packings.pop()
            # Also where Ansible has packed it, and only then learnt that it must find the host's Python.
            with contextlib.suppress(OSError):
                for path in made:
                    keep(entry, origin, read, path)

    action.modify_module = keeping
    sys.addaudithook(watch)


def watch(event, details):
    if not packings or event not in ("open", "os.rename") or isinstance(details[0], int):
        return
    read, made = packings[-1]
    path = os.path.abspath(os.fsdecode(details[1 if event == "os.rename" else 0]))
    if event == "os.rename" and os.path.dirname(path) == OF_THE_RUN:
        made.append(path)
    elif path.endswith(".py"):
        # A new file beside it, or a new redirect, could take its place.
        collection = re.match(r".*/ansible_collections/[^/]+/[^/]+/", path)
        for each in [path, os.path.dirname(path), *([collection[0] + "meta/runtime.yml"] if collection else [])]:
            read.setdefault(each, state_of(each))


def state_of(path):
    with contextlib.suppress(OSError):
        status = os.stat(path)
        return [status.st_ino, status.st_size, status.st_ctime_ns]
    return None


def has_own_module_utils():
    """Any file there may replace one of Ansible's."""
    beside = [os.path.join(folder, "module_utils") for folder in session.folders]
    return any(map(os.path.exists, [*beside, *constants.DEFAULT_MODULE_UTILS_PATH]))


def installed_collections():
    roots = AnsibleCollectionConfig.collection_paths
    return [found for root in roots for found in sorted(glob.glob(f"{glob.escape(root)}/ansible_collections/*/*"))]


def restore(entry, origin):
    head, packed = kept.read(entry).split(b"\n", 1)
    name, kept_origin, read = json.loads(head)
    if kept_origin == origin and all(state_of(path) == state for path, state in read.items()):
        kept.write(os.path.join(OF_THE_RUN, name), packed)


def keep(entry, origin, read, path):
    with open(path, "rb") as file:
        kept.save(entry, json.dumps([os.path.basename(path), origin, read]).encode() + b"\n" + file.read())
