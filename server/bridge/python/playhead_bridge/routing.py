"""Parsing the routing files of Ansible and its collections is a quarter of the helper's start. This keeps what they gave."""

import contextlib
import hashlib
import json
import os
import sys

from ansible.release import __version__
from ansible.utils.collection_loader import _collection_finder as finder

from . import kept


def install():
    """An Ansible that reads them in another way does so in each run."""
    parse = getattr(finder, "_meta_yml_to_dict", None)
    if parse is None:
        return

    def keeping(text, *args, **keywords):
        digest = hashlib.sha256(os.fsencode(f"{sys.executable} {__version__} ") + os.fsencode(text))
        entry = os.path.join(kept.FOLDER, f"routing-{digest.hexdigest()}")
        # Without the folder, or with a damaged entry, Ansible parses the file as it always does.
        with contextlib.suppress(OSError, ValueError):
            return json.loads(kept.read(entry))
        routing = parse(text, *args, **keywords)
        with contextlib.suppress(OSError, TypeError):
            kept.save(entry, json.dumps(routing).encode())
        return routing

    finder._meta_yml_to_dict = keeping
