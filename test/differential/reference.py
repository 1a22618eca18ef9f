"""Renders templates with an installed ansible-core. Reads and writes JSON: see compare.ts."""

import json
import signal
import sys
import warnings

from ansible.parsing.dataloader import DataLoader
from ansible.plugins.loader import init_plugin_loader
from ansible.template import Templar, trust_as_template


def main():
    warnings.simplefilter("ignore")
    init_plugin_loader()
    request = json.load(sys.stdin)
    loader = DataLoader()
    templar = Templar(loader=loader, variables=loader.load(trust_as_template(request["variables"])))
    answers = []
    for source in request["templates"]:
        # A template that never ends kills the check, where it would otherwise hang it.
        signal.alarm(20)
        try:
            answers.append({"value": repr(templar.template(trust_as_template(source)))})
        except Exception as error:
            answers.append({"error": str(error)})
    json.dump(answers, sys.stdout)


main()
