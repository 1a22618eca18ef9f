"""Sends a file to the task's temporary folder, and runs the module of the same name."""

from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        sent = self._connection._shell.join_path(self._make_tmp_path(), "secret")
        self._transfer_data(sent, "sesame")
        return self._execute_module(module_args={**self._task.args, "sent": sent}, task_vars=task_vars)
