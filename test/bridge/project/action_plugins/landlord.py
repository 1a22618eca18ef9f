"""Runs `lodger` with a variable of its own added to the task's environment."""

from ansible.plugins.action import ActionBase


class ActionModule(ActionBase):
    def run(self, tmp=None, task_vars=None):
        self._task.environment = [*self._task.environment, {"TURN": "the landlord's"}]
        return self._execute_module("lodger", {}, task_vars=task_vars)
