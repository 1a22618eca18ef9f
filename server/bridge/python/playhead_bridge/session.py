"""Sets Ansible up as a library, for the project of one run."""

import argparse
import os

from ansible import constants, context
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.vault import VaultLib, VaultSecret
from ansible.plugins import loader as plugins
from ansible.utils.collection_loader import AnsibleCollectionConfig
from ansible.utils.display import Display

from . import internals, lazy_templates, routing
from .channel import ask


class Files(DataLoader):
    """Tells Playhead what plugins read, so that a resume notices an edit."""

    def get_real_file(self, file_path, *args, **keywords):
        note_read(file_path)
        return super().get_real_file(file_path, *args, **keywords)

    def get_text_file_contents(self, file_name, *args, **keywords):
        note_read(self.path_dwim(file_name))
        return super().get_text_file_contents(file_name, *args, **keywords)

    def load_from_file(self, file_name, *args, **keywords):
        note_read(self.path_dwim(file_name))
        return super().load_from_file(file_name, *args, **keywords)

    def path_dwim_relative_stack(self, *args, **keywords):
        """Action plugins and lookups find their sources by this, and often open them by themselves."""
        found = super().path_dwim_relative_stack(*args, **keywords)
        note_read(found)
        return found

    def path_dwim_relative(self, *args, **keywords):
        found = super().path_dwim_relative(*args, **keywords)
        if os.path.isfile(found):
            note_read(found)
        return found

    def find_vars_files(self, *args, **keywords):
        found = super().find_vars_files(*args, **keywords)
        for path in found:
            note_read(path)
        return found


def note_read(path):
    if path:
        ask("read", path=os.path.abspath(os.fsdecode(path)))


files = Files()
passwords = {}
folders = []


def start(options, module_paths, vault, connection_password, become_password):
    internals.require("start")
    defaults = {
        "connection": constants.DEFAULT_TRANSPORT,
        "remote_user": constants.DEFAULT_REMOTE_USER,
        "private_key_file": constants.DEFAULT_PRIVATE_KEY_FILE,
        "become": constants.DEFAULT_BECOME,
        "become_method": constants.DEFAULT_BECOME_METHOD,
        "become_user": constants.DEFAULT_BECOME_USER,
        "verbosity": 0,
    }
    context._init_global_context(argparse.Namespace(**{**defaults, **options}))
    forward_warnings()
    lazy_templates.install()
    routing.install()
    if internals.VERSION >= (2, 15):
        plugins.init_plugin_loader()
    plugins.connection_loader.add_directory(os.path.join(os.path.dirname(os.path.dirname(__file__)), "connection"))
    for path in module_paths:
        plugins.module_loader.add_directory(path)
    files.set_vault_secrets([(label, VaultSecret(password.encode())) for label, password in vault])
    report_decrypted()
    passwords.update(conn_pass=connection_password, become_pass=become_password)


def add_folders(added):
    """Folders of playbooks and roles, whose plugins count from now on."""
    folders.extend(added)
    for folder in added:
        plugins.add_all_plugin_dirs(folder)
    if any(map(has_collections, added)):
        AnsibleCollectionConfig.playbook_paths = list(filter(has_collections, folders))


def has_collections(folder):
    return os.path.isdir(os.path.join(folder, "collections"))


def forward_warnings():
    def warn(msg, *_args, **_keywords):
        ask("warn", message=str(msg))

    Display().warning = warn


def report_decrypted():
    """What a plugin takes out of a vault must be masked like what Playhead does."""
    decrypt = VaultLib.decrypt_and_get_vault_id

    def reporting(*args, **keywords):
        found = decrypt(*args, **keywords)
        ask("secret", text=found[0].decode(errors="replace"))
        return found

    VaultLib.decrypt_and_get_vault_id = reporting
