"""Parsing the routing files of Ansible and its collections is a quarter of the helper's start. This keeps what they gave."""

import contextlib
import hashlib
import json
import os

from ansible.release import __version__
from ansible.utils.collection_loader import _collection_finder as finder

from . import kept


def install():
    """An Ansible that reads them in another way does so in each run."""
    parse = getattr(finder, "_meta_yml_to_dict", None)
    if parse is None:
        return

    def keeping(text, *owner, **keywords):
        entry = kept.entry(f"routing {owner}")
        origin = [__version__, hashlib.sha256(os.fsencode(text)).hexdigest()]
        # Without the folder, or with a damaged entry, Ansible parses the file as it always does.
        with contextlib.suppress(OSError, ValueError):
            kept_origin, routing = json.loads(kept.read(entry))
            if kept_origin == origin:
                return routing
        routing = parse(text, *owner, **keywords)
        with contextlib.suppress(OSError, TypeError):
            kept.save(entry, json.dumps([origin, routing]).encode())
        return routing

    finder._meta_yml_to_dict = keeping
