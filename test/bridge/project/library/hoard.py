#!/usr/bin/python
"""Makes temporary files in the ways that modules do, lists them in `note`, and waits."""

import json
import os
import tempfile
import time

from ansible.module_utils.basic import AnsibleModule

module = AnsibleModule({"note": {}, "sent": {}})
loose = tempfile.mkstemp()[1]
module.add_cleanup_file(loose)
archive, found, _ = __file__.partition("_payload.zip")
assert found, __file__
payload = os.path.dirname(archive)
with open(module.params["note"] + ".new", "w") as note:
    json.dump([module.params["sent"], module.tmpdir, loose, payload], note)
os.rename(note.name, module.params["note"])
time.sleep(600)
