import os
import sys
import time

from jinja2 import pass_context


class FilterModule:
    def filters(self):
        return {
            "same": lambda value: value,
            "python_repr": repr,
            "read_variable": pass_context(lambda context, name: context[name]),
            "stall": time.sleep,
            "crash": os._exit,
            "leave": sys.exit,
            "basename": lambda _path: "replaced",
        }
