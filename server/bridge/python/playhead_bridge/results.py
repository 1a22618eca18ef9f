"""A task's result without the objects that newer versions of Ansible keep messages in."""

from collections.abc import Mapping

from ansible import constants
from ansible.template import Templar

from .internals import VERSION

READ_BY_PLAYHEAD = ("_ansible_no_log", "_ansible_verbose_always")


def plain_result(result):
    plain = {key: value for key, value in result.items() if key in READ_BY_PLAYHEAD or not is_internal(key)}
    warnings = [message_of(note) for note in listed(plain.pop("warnings", None))]
    deprecations = [deprecation_of(note) for note in listed(plain.pop("deprecations", None))]
    if warnings:
        plain["warnings"] = warnings
    if deprecations and constants.DEPRECATION_WARNINGS:
        plain["deprecations"] = deprecations
    if not isinstance(plain.get("exception", ""), str):
        plain["exception"] = as_seen(plain["exception"]) if VERSION >= (2, 19) else "(traceback unavailable)"
    return plain


def as_seen(summary):
    """What a playbook finds in the place of such an object. An error has a traceback only with `display_traceback`."""
    return Templar().template(summary)


def is_internal(key):
    return str(key).startswith("_ansible_")


def listed(notes):
    return list(notes) if isinstance(notes, (list, tuple)) else [notes] if notes else []


def deprecation_of(note):
    return note if isinstance(note, dict) else as_seen(note) if hasattr(note, "event") else {"msg": str(note)}


def message_of(note):
    if isinstance(note, dict):
        return str(note.get("msg"))
    return str(note.event.msg if hasattr(note, "event") else note)


def registered_secrets(value):
    """From 2.22 on, a result keeps its secrets, and Ansible masks them only as it prints. These are the ones in it."""
    if VERSION < (2, 22):
        return []
    from ansible.module_utils.secrets import mask_secrets

    return [secret for text in texts_in(value) for secret in gaps(text, mask_secrets(text, mask_placeholder="\0"))]


def texts_in(value):
    if isinstance(value, (str, int, float)):
        yield str(value)
    elif isinstance(value, (Mapping, list, tuple)):
        for member in value.values() if isinstance(value, Mapping) else value:
            yield from texts_in(member)


def gaps(text, masked):
    """The parts of `text` that are a zero in `masked`."""
    first, *kept = masked.split("\0") if masked != text else [text]
    at = len(first)
    for index, piece in enumerate(kept):
        end = len(text) - len(piece) if index == len(kept) - 1 else text.find(piece, at + 1)
        yield text[at:end]
        at = end + len(piece)
