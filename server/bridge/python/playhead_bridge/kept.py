"""The private folder in which what is slow to make lasts from run to run. Any of it may be deleted at any time."""

import hashlib
import os
import sys
import tempfile

from ansible import constants

FOLDER = os.path.join(os.path.expanduser(constants.ANSIBLE_HOME), "playhead-modules")


def entry(name):
    """Each Python has its own."""
    return os.path.join(FOLDER, hashlib.sha256(os.fsencode(f"{sys.executable} {name}")).hexdigest())


def read(path):
    """What `save` was given. Raises ValueError for a damaged file."""
    with open(path, "rb") as file:
        digest, content = file.read(32), file.read()
    if hashlib.sha256(content).digest() != digest:
        raise ValueError(f"{path} is damaged")
    return content


def save(path, content):
    write(path, hashlib.sha256(content).digest() + content)


def write(path, content):
    """Other runs see all of it or none."""
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=os.path.dirname(path), delete=False) as file:
        file.write(content)
    os.replace(file.name, path)
