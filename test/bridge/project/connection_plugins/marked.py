"""A connection that Playhead does not have: this machine, with a variable that shows it was used."""

from ansible.plugins.connection import local

DOCUMENTATION = local.DOCUMENTATION


class Connection(local.Connection):
    transport = "marked"

    def exec_command(self, cmd, in_data=None, sudoable=True):
        return super().exec_command(f"CARRIED_BY=marked {cmd}", in_data, sudoable)
