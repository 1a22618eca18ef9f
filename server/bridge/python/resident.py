"""
Stays on a host for as long as the shell that started it, and runs each of Ansible's module scripts in a fork of itself.
It keeps only what costs time and cannot differ from a new Python: the archives of code that it was sent, their compiled
files, and the imports that every module begins with. The other half is ../resident.ts.

Descriptor 0 is a pipe that closes with the shell. A caller writes its process id to 3, and reads an exit code from 4.
The module gets the caller's descriptors 5, 6 and 2 as its input and outputs.
"""

import os
import sys

if sys.version_info < (3, 6):
    sys.exit()
# The current folder may be another user's.
sys.path[:] = filter(None, sys.path)

import _imp
import atexit
import binascii
import contextlib
import gc
import importlib
import inspect
import io
import random
import select
import site
import threading
import time
import types
import zipfile
from importlib.machinery import ModuleSpec, SourceFileLoader

CALLS, ANSWERS = 3, 4
# Besides Python's own folders, what a new process reads as it starts.
READ_AT_START = ["/etc/ld.so.cache", "/etc/ld.so.preload", "/usr/lib/locale", "/usr/lib/locale/locale-archive"]
PRELOADED = """base64 runpy shutil tempfile zipimport pkgutil
ansible.module_utils.basic ansible.module_utils._internal._ansiballz._loader""".split()


class Archive:
    """Python files by their paths, and an import hook for them."""

    compiled = {}

    def __init__(self, encoded):
        self.encoded = encoded.decode()
        with zipfile.ZipFile(io.BytesIO(binascii.a2b_base64(encoded))) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}

    def code(self, path):
        key = (path, self.files[path])
        if key not in self.compiled:
            self.compiled[key] = compile(self.files[path], path, "exec", dont_inherit=True)
        return self.compiled[key]

    def find_spec(self, name, _path=None, _target=None):
        if name.partition(".")[0] not in ("ansible", "ansible_collections"):
            return None
        stem = name.replace(".", "/")
        path = next((each for each in (stem + "/__init__.py", stem + ".py") if each in self.files), None)
        if path is None:
            return None
        # Where the script has put its own copy, for modules that look beside their file.
        root = next((each for each in sys.path if each.endswith("_payload.zip")), os.devnull)
        spec = ModuleSpec(name, Loader(name, self, root, path), origin=os.path.join(root, path))
        spec.has_location = True
        if path.endswith("/__init__.py"):
            spec.submodule_search_locations = [os.path.join(root, stem)]
        return spec


class Loader(SourceFileLoader):
    def __init__(self, name, archive, root, member):
        super().__init__(name, os.path.join(root, member))
        self.archive, self.root, self.member = archive, root, member

    def get_code(self, _name):
        code = self.archive.code(self.member)
        # As Python does for a compiled file that has moved. Tracebacks and `inspect` find a module by this name.
        _imp._fix_co_filename(code, self.path)
        return code

    def get_data(self, path):
        member = os.path.relpath(path, self.root)
        return self.archive.files[member] if member in self.archive.files else super().get_data(path)


def surroundings(interpreter):
    """Changes when a package, a library, a locale or Python itself is installed or removed."""
    folders = [*sys.path, *getattr(site, "getsitepackages", list)(), site.USER_SITE or ""]
    states = []
    for path in [interpreter, *folders, *READ_AT_START]:
        try:
            status = os.stat(path)
            states.append((status.st_ino, status.st_ctime_ns))
        except OSError:
            states.append(None)
    return states


def preload(archive):
    """Gives the path and text of each of its files that is now imported."""
    sys.meta_path.insert(0, archive)
    for name in PRELOADED:
        if not name.startswith("ansible.") or archive.find_spec(name):
            importlib.import_module(name)
    sys.meta_path.remove(archive)
    # Ansible walks the stack for each deprecation, and `inspect` searches all modules for a file that it does not know.
    inspect.getmodule(preload.__code__)
    inspect.modulesbyfile.update({"<stdin>": "__main__", "<frozen runpy>": "runpy"})
    return list(archive.compiled)


def read_exactly(descriptor, size):
    parts = []
    while size:
        parts.append(os.read(descriptor, size))
        size -= len(parts[-1]) or sys.exit()
    return b"".join(parts)


def open_of(pid, descriptor, mode):
    opened = os.open("/proc/%d/fd/%d" % (pid, descriptor), mode | os.O_NONBLOCK)
    os.set_blocking(opened, True)
    return opened


def settle(shell):
    """Tells its process id to whoever waits for that, once it can be called."""
    os.dup2(open_of(shell, 8, os.O_RDONLY), 0)
    os.closerange(3, 256)
    # One descriptor for both ends: opening it through /proc then never waits, and the pipe ends with this process.
    for number in (CALLS, ANSWERS):
        os.dup2(open_of(os.getpid(), os.pipe()[0], os.O_RDWR), number)
        os.closerange(number + 1, number + 3)
    if os.fork():
        os._exit(0)
    os.setsid()
    os.write(1, b"%d\n" % os.getpid())
    os.dup2(2, 1)


def calls():
    waiting = select.poll()
    waiting.register(0, 0)
    waiting.register(CALLS, select.POLLIN)
    while all(descriptor == CALLS for descriptor, _ in waiting.poll()):
        yield int(os.read(CALLS, 32))


def serve(shell, interpreter):
    """Returns only in a fork, with the archive for the script that is then on standard input."""
    # A shim may choose another Python the next time.
    if not os.path.samefile(interpreter, sys.executable):
        sys.exit()
    # What it makes is there to stay.
    gc.disable()
    known = surroundings(interpreter)
    settle(shell)
    archives, imported = {}, None
    for caller in calls():
        streams = [open_of(caller, 5, os.O_RDONLY), open_of(caller, 6, os.O_WRONLY), open_of(caller, 2, os.O_WRONLY)]
        # The rest holds the task's arguments, which only the fork reads.
        number, size = map(int, read_exactly(streams[0], 20).split())
        if size:
            archives[number] = Archive(read_exactly(streams[0], size))
        archive = archives[number]
        imported = imported or preload(archive)
        if surroundings(interpreter) != known or any(archive.files.get(path, text) != text for path, text in imported):
            break
        if size:
            precompile(archive)
        # The collector would touch, and so copy, every page in the fork.
        getattr(gc, "freeze", gc.collect)()
        os.write(streams[1], b"%d\n" % os.getpid())
        child = os.fork()
        if not child:
            for target, stream in enumerate(streams):
                os.dup2(stream, target)
            for descriptor in (CALLS, ANSWERS, *streams):
                os.close(descriptor)
            return archive
        for stream in streams:
            os.close(stream)
        status = os.waitpid(child, 0)[1]
        os.write(ANSWERS, b"%d\n" % (os.WEXITSTATUS(status) if os.WIFEXITED(status) else 128 + os.WTERMSIG(status)))
    os._exit(0)


def precompile(archive):
    for path in archive.files:
        if path.endswith(".py"):
            # It is an error only for who imports it.
            with contextlib.suppress(SyntaxError, ValueError):
                archive.code(path)


def run(archive):
    gc.enable()
    os.setsid()
    time.tzset()
    # Python 3.6 would give every fork the same numbers.
    random.seed()
    sys.meta_path.insert(0, archive)
    with open(0, "rb", closefd=False) as given:
        os.environb.update(each.split(b"=", 1) for each in binascii.a2b_base64(given.readline()).split(b"\0")[:-1])
        code = compile(given.read(), "<stdin>", "exec", dont_inherit=True)
    # This file's own module must outlive its name, since the import hook is part of it.
    sys.modules["playhead_resident"] = sys.modules["__main__"]
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(main).update(__file__="<stdin>", __archive__=archive.encoded)
    inherited = set(sys.modules)
    try:
        exec(code, vars(main))
        status = 0
    except SystemExit as leaving:
        status = leaving.code
    new = [name for name in sys.modules if name not in inherited]
    if isinstance(status, int) and threading.active_count() == 1 and "ctypes" in inherited:
        leave(status, new)
    sys.exit(status)


def leave(status, new_modules):
    """Python's own way out takes apart all that was inherited, which costs as much as a module. This ends what is new."""
    atexit._run_exitfuncs()
    for each in [*gc.get_objects(), sys.stdout, sys.stderr]:
        if type(each) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with contextlib.suppress(OSError, ValueError):
                each.flush()
    for name in new_modules:
        del sys.modules[name]
    gc.collect()
    # A library in C may have work of its own to do at the end.
    sys.modules["ctypes"].pythonapi.exit(status & 255)
