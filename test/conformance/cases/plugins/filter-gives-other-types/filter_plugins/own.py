import collections
import ipaddress

from jinja2 import StrictUndefined

Point = collections.namedtuple("Point", "x y")


class FilterModule:
    def filters(self):
        return {"network": ipaddress.ip_network, "point": lambda x: Point(x, 2), "nothing": lambda _: StrictUndefined()}
