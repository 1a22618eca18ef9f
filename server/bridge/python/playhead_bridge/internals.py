"""All that the bridge uses of Ansible beyond its documented plugin API. It is checked before it is relied on."""

import inspect
from functools import reduce
from importlib import import_module

from ansible.release import __version__

OLDEST = (2, 14)
VERSION = tuple(int(part) for part in __version__.split(".")[:2])

# By the part of the bridge: the first version that needs it, the module, and the name in it.
NEEDED = {
    "start": [
        ((2, 14), "ansible.context", "_init_global_context"),
        ((2, 14), "ansible.plugins.loader", "add_all_plugin_dirs"),
        ((2, 14), "ansible.utils.collection_loader", "AnsibleCollectionConfig"),
        ((2, 14), "ansible.parsing.vault", "VaultLib.decrypt_and_get_vault_id"),
        ((2, 15), "ansible.plugins.loader", "init_plugin_loader"),
        ((2, 19), "ansible.template", "is_trusted_as_template"),
        ((2, 19), "ansible._internal._templating._jinja_bits", "_flatten_and_lazify_vars"),
        ((2, 19), "ansible._internal._templating._lazy_containers", "register_known_types"),
        ((2, 22), "ansible.module_utils.secrets", "mask_secrets"),
    ],
    "modules": [
        # Without this one, Ansible would connect to the host by itself.
        ((2, 14), "ansible.executor.task_executor", "TaskExecutor._get_connection"),
        # Without this one, `failed_when` would excuse what an action raises.
        ((2, 14), "ansible.executor.task_executor", "TaskExecutor._get_action_handler_with_module_context"),
        ((2, 14), "ansible.plugins.action", "ActionBase._remove_tmp_path"),
        ((2, 14), "ansible.playbook.task", "Task.get_search_path"),
        ((2, 21), "ansible._internal._task", "TaskContext.create"),
        ((2, 21), "ansible._internal._task", "UnifiedTaskResult.as_result_dict"),
        ((2, 21), "ansible._internal._task", "VariableLayer.CACHEABLE_FACT"),
        ((2, 21), "ansible._internal._worker._inventory_rpc", "InventoryRPC.get_client"),
    ],
    "vars plugins": [((2, 14), "ansible.vars.plugins", "get_vars_from_path")],
}


def require(part):
    if VERSION < OLDEST:
        raise RuntimeError("ansible-core %s is too old: %d.%d or later is needed" % (__version__, *OLDEST))
    missing = [f"{module}.{name}" for since, module, name in NEEDED[part] if VERSION >= since and lacks(module, name)]
    if missing:
        refuse(f"it lacks {', '.join(missing)}")


def lacks(module, name):
    try:
        reduce(getattr, name.split("."), import_module(module))
    except (ImportError, AttributeError):
        return True
    return False


def parameters_of(function, known):
    """Those of `known` that a function takes. They differ between versions."""
    parameters = inspect.signature(function).parameters.values()
    named = [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    unknown = [each.name for each in named if each.name not in known and each.default is each.empty]
    if unknown:
        refuse(f"its {function.__qualname__} also takes {', '.join(unknown)}")
    return [each.name for each in named if each.name in known]


def refuse(reason):
    raise RuntimeError(
        f"Playhead cannot work with ansible-core {__version__}: {reason}. "
        "Upgrade Playhead, or set PLAYHEAD_ANSIBLE_PYTHON to a Python with another version of Ansible."
    )
