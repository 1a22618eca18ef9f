"""A task's result without the objects that newer versions of Ansible keep messages in."""

from ansible import constants


def plain_result(result):
    plain = {key: value for key, value in result.items() if not str(key).startswith("_ansible_")}
    notes = listed(plain.pop("warnings", None))
    deprecations = listed(plain.pop("deprecations", None))
    if constants.DEPRECATION_WARNINGS:
        notes += deprecations
    if notes:
        plain["warnings"] = [message_of(note) for note in notes]
    if not isinstance(plain.get("exception", ""), str):
        plain["exception"] = "(traceback unavailable)"
    return plain


def listed(notes):
    return list(notes) if isinstance(notes, (list, tuple)) else [notes] if notes else []


def message_of(note):
    if isinstance(note, dict):
        return str(note.get("msg"))
    return str(note.event.msg if hasattr(note, "event") else note)
