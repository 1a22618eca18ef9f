import { relative } from 'node:path';
import { expect, test } from 'vitest';
import { checkLaunch } from '../../server/workspace/check.ts';
import { writeProject } from '../support/project.ts';

// A line that must be reported ends in a comment with words of the message.
const PROJECT = {
  'inventory/hosts': 'one',
  'inventory/old.ini': '# is read',
  'group_vars/all.yml': `
port: 80
name: shop
ready: true
sizes: {a: 1}
listed: "[1, 2]"
next: "{{ port + 1 }}" # a number
same: "{{ port }}"
header: "[{{ name }}]"
address: "[{{ unknown }}]"
peers: "[{% for h in groups.all %}'{{ h }}',{% endfor %}]" # became a list
body: '{"port": {{ port }}}' # became a dict
copied: "{{ listed }}" # became a list
flag: "{% if ready %}True{% else %}False{% endif %}" # became a boolean
suffix: "{% if ready %}-a{% endif %}" # None
found: "{{ name | regex_search('x') }}" # None
encoded: "{{ peers | to_json }}"
pin: !unsafe "0123" # so far was text
token: !unsafe "a{{b"
half: "{{ 'a' if ready }}" # without \`else\`
ports: {80: a, 443: b}
small: {1: a, 2: b}
quota: 2 megabytes free
hashed: "{{ name | password_hash('ldap_salted_sha1') }}" # this kind of hash
usual: "{{ name | password_hash('sha512') }}"
`,
  'site.yml': `
- hosts: all
  tasks:
    - {command: x, register: out, changed_when: out.rc == 0}
    - {debug: {}, when: out.stdout} # gives text
    - {debug: {}, when: ready and port} # gives a number
    - {debug: {}, when: "{{ port }} == 80"} # inside a condition
    - {debug: {}, when: [ready, name | length > 0, unknown, "name == '{{ name }}'", "{{ ready }}"]}
    - set_fact: said=yes # keeps this as text
    - wait_for: {port: "{{ port + 1 }}"}
    - {debug: {}, loop: [{a: "{{ omit }}"}]} # out of the loop
    - {debug: {}, loop: "{{ range(3) }}"}
    - {debug: {}, with_items: "{{ sizes }}"} # each key
    - {debug: {}, with_items: ["{{ sizes }}", "{{ name }}"]}
    - {debug: {}, with_nested: [[1, 2], "{{ name }}"]} # character by character
    - {debug: {}, with_together: [[1, 2], 3]} # a number is an error
    - {debug: {}, with_nested: [[a], "{{ name.split() }}", "{{ unknown }}"]}
    - {script: job.sh creates=done, register: job, until: job.rc == 0} # no longer judges
    - {script: job.sh, register: job, until: job.rc == 0}
    - {unarchive: {src: a, dest: b, creates: c}}
    - {ping: {}, loop: [1], register: pings, ignore_unreachable: true} # only its items
    - {ping: {}, loop: [1], register: pings, ignore_unreachable: false}
    - include_tasks: {file: once.yml, apply: {become_user: "{{ name }}"}} # no longer share
    - include_tasks: {file: once.yml, apply: {become_user: app}}
    - include_role: {name: app}
    - debug: {msg: "{{ ports | to_nice_json }}"} # sorted as text
    - debug: {msg: "{{ [small | to_nice_json, ports | to_json, ports | to_nice_json(sort_keys=false)] }}"}
    - debug: {msg: "{{ quota | human_to_bytes }}"} # no size
    - debug: {msg: "{{ '2 MB' | human_to_bytes }}"}
    - {debug: {}, with_sequence: start=0x0f00 count=4} # hexadecimal
    - {debug: {}, with_sequence: count=4 format=0x%02x}
    - {debug: {}, when: name.__class__.__name__ == 'list'} # __attributes__
    - debug: {msg: "{{ lookup('first_found', ['none', 'motd']) }}"} # no longer looks
    - debug: {msg: "{{ lookup('first_found', ['files/motd', 'once.yml', unknown]) }}"}
    - {debug: {}, with_first_found: [motd]}
    - template: {src: quoted.j2, dest: a}
    - template: {src: plain.j2, dest: a}
`,
  'files/motd': '',
  'templates/quoted.j2': '#jinja2: lstrip_blocks: "True", note: "# this header"\n',
  'templates/plain.j2':
    '#jinja2: lstrip_blocks: True\n{% if ready %}\n{{ ports | to_nice_json }} # as text\n{% endif %}',
  'roles/app/files/Debian.conf': '',
  'roles/app/defaults/main.yml': `
choices: {files: ["{{ ansible_os_family }}.conf"]}
source: "{{ lookup('first_found', choices) }}" # no longer looks
others: {files: ["{{ ansible_os_family }}.conf"], paths: [vars]}
other: "{{ lookup('first_found', others) }}"`,
  'once.yml': '- {ping: {}, run_once: true}',
  'roles/app/tasks/main.yml': '- include_tasks: "{{ os }}.yml"\n- include_vars: "{{ os }}.yml"',
  'roles/app/tasks/Debian.yml': '- assert:\n    that:\n      - ready\n      - name # gives text',
  'roles/app/vars/Debian.yml': 'size: "{{ name | length }}" # a number',
};

async function notices(ansibleVersion: string) {
  const directory = writeProject(PROJECT);
  const launch = { directory, playbooks: ['site.yml'], inventory: ['inventory'], ansibleVersion };
  const found = (await checkLaunch(launch, {}, { thorough: true })).filter(({ rule }) => rule === 'upgrade');
  return Object.fromEntries(
    found.map(({ position, message }) => [`${relative(directory, position.file)}:${position.line}`, message]),
  );
}

test('check names just the lines that change meaning with 2.19', async () => {
  const marked = Object.entries(PROJECT).flatMap(([file, text]) =>
    text.split('\n').flatMap((line, index) => {
      const words = /# (.+?)"?$/.exec(line)?.[1];
      return words ? [[`${file}:${index + 1}`, expect.stringContaining(words)]] : [];
    }),
  );
  expect(await notices('2.16.3')).toEqual(Object.fromEntries(marked));
});

test('it has nothing to say once that version is in force', async () => {
  expect(await notices('2.19.0')).toEqual({});
});

test('from 2.19 such a header is a broken template', async () => {
  const launch = { directory: writeProject(PROJECT), playbooks: ['site.yml'], inventory: [], ansibleVersion: '2.19.0' };
  const found = (await checkLaunch(launch, {}, { thorough: true })).filter(({ rule }) => rule === 'broken-template');
  expect(found.map(({ message }) => message)).toEqual([expect.stringContaining('True or False')]);
});
