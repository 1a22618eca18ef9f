"""Values as JSON, without loss. The other half is server/bridge/wire.ts."""

import base64
import datetime
from collections.abc import Iterable, Mapping

SAFE_INTEGER = 2**53 - 1
MOST_HOST_BITS = 16
FLOAT_NAMES = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}


class Omit(str):
    """`omit` as an argument of a filter, which is `omit` again if the filter returns it."""


class Reference:
    """Is or holds a value that has stayed with Playhead. It goes back as its `wire`, which does not use that value."""


def encode(value):
    if isinstance(value, Reference):
        return value.wire
    if isinstance(value, Omit):
        return {"omit": str(value)}
    if value is None or isinstance(value, (bool, str)):
        return value
    if isinstance(value, int):
        return int(value) if abs(value) <= SAFE_INTEGER else {"int": str(int(value))}
    if isinstance(value, float):
        text = repr(float(value))
        return {"float": FLOAT_NAMES.get(text, text)}
    if isinstance(value, (bytes, bytearray)):
        return {"bytes": base64.b64encode(value).decode()}
    if isinstance(value, Mapping):
        return {"dict": [[encode(key), encode(member)] for key, member in value.items()]}
    if isinstance(value, tuple):
        names = {"names": list(value._fields)} if hasattr(value, "_fields") else {}
        return {"tuple": [encode(member) for member in value], **names}
    if isinstance(value, datetime.datetime):
        offset = value.utcoffset()
        seconds = None if offset is None else int(offset.total_seconds())
        return {"datetime": [*value.timetuple()[:6], value.microsecond, seconds]}
    if isinstance(value, datetime.date):
        return {"date": [value.year, value.month, value.day]}
    if isinstance(value, datetime.timedelta):
        return {"timedelta": str(value // datetime.timedelta(microseconds=1))}
    if isinstance(value, Iterable) and hasattr(value, "prefixlen"):
        host_bits = (32 if getattr(value, "version", 4) == 4 else 128) - value.prefixlen
        return {"network": [str(value), [str(address) for address in value] if host_bits <= MOST_HOST_BITS else None]}
    # A vault string can be iterated too, but it is text.
    if isinstance(value, Iterable) and not hasattr(value, "splitlines"):
        return [encode(member) for member in value]
    return str(value)


def decode(data):
    if isinstance(data, list):
        return [decode(member) for member in data]
    if not isinstance(data, dict):
        return data
    ((kind, content),) = data.items()
    return DECODERS[kind](content)


def decode_datetime(fields):
    *clock, offset = fields
    zone = None if offset is None else datetime.timezone(datetime.timedelta(seconds=offset))
    return datetime.datetime(*clock, tzinfo=zone)


DECODERS = {
    "int": int,
    "omit": Omit,
    "float": float,
    "bytes": base64.b64decode,
    "dict": lambda pairs: {decode(key): decode(member) for key, member in pairs},
    "tuple": lambda members: tuple(decode(members)),
    "datetime": decode_datetime,
    "date": lambda fields: datetime.date(*fields),
    "timedelta": lambda text: datetime.timedelta(microseconds=int(text)),
}
