zone: "{{ inventory_hostname }}-zone"
unset: "{{ absent }}"
faulty: "{{ 1 / 0 }}"
costly: "{{ lookup('pipe', 'touch ' ~ playbook_dir ~ '/out/looked-up') }}"
