"""The connection that Ansible's action plugins are given: every command and file goes back through Playhead."""

import inspect
import os
import shlex
import traceback

from ansible import constants
from ansible.errors import AnsibleError
from ansible.plugins.connection import ConnectionBase

from playhead_bridge.channel import ask

DOCUMENTATION = """
name: playhead
short_description: The connection that Playhead holds to the host
description: Playhead has signed in, applies become and the environment, and stops a cancelled command.
author: Playhead
options:
  pipelining:
    description: A module and its arguments travel on standard input.
    type: boolean
    default: true
"""

# Temporary files belong to the become user, so Ansible's own care of them is that user's too, as is `~`.
HOUSEKEEPING = {"_make_tmp_path", "_remove_tmp_path", "_fixup_perms2", "_remote_chmod", "_remote_expand_user"}


def is_for_login_user(sudoable):
    callers = {frame.f_code.co_name for frame, _line in traceback.walk_stack(inspect.currentframe())}
    # Ansible applies become in this method, and so not for a plugin that calls the connection itself.
    becomes = sudoable and "_low_level_execute_command" in callers
    return not becomes and callers.isdisjoint(HOUSEKEEPING)


class Connection(ConnectionBase):
    transport = "ssh"
    has_pipelining = True
    always_pipeline_modules = False
    # Playhead's shell takes the command as it is.
    allow_executable = False
    # For a plugin that starts an `ssh` of its own, as synchronize does.
    ssh_options = {}

    def get_option(self, option, hostvars=None):
        # Without a name, `~` is the home of whoever Playhead has become.
        if option == "remote_user":
            return None
        if option == "pipelining":
            return True
        return self.ssh_options[option]

    def set_become_plugin(self, plugin):
        """Playhead's shell on the host already belongs to the right user."""

    def leave_out_environment(self, applied):
        """Keeps what Playhead has already exported, which may be secret, off the command line."""
        prefix = self._shell.env_prefix
        self._shell.env_prefix = lambda **given: prefix(**{k: v for k, v in given.items() if applied.get(k) != v})

    def _connect(self):
        self._connected = True
        return self

    def exec_command(self, cmd, in_data=None, sudoable=True):
        command, as_login_user, folder = os.fsdecode(cmd), is_for_login_user(sudoable), self._shell.tmpdir
        if as_login_user and folder and folder.rstrip("/") in command:
            closed, *_ = ask("run", command=f"test -x {shlex.quote(folder)}", as_login_user=True)
            if closed:
                raise AnsibleError(
                    "The action plugin wants the login user to work on its temporary files, "
                    "which in Playhead belong to the become user. Run this task without become."
                )
        return tuple(ask("run", command=command, input=in_data, as_login_user=as_login_user, folder=self.leftover()))

    def leftover(self):
        """What Playhead must remove if it ends this process."""
        folder = self._shell.tmpdir
        return str(folder) if folder and "-tmp-" in folder and not constants.DEFAULT_KEEP_REMOTE_FILES else None

    def put_file(self, in_path, out_path):
        ask("put", local=os.path.abspath(os.fsdecode(in_path)), remote=os.fsdecode(out_path), folder=self.leftover())

    def fetch_file(self, in_path, out_path):
        ask("fetch", remote=os.fsdecode(in_path), local=os.path.abspath(os.fsdecode(out_path)))

    def reset(self):
        ask("reset")

    def close(self):
        self._connected = False
