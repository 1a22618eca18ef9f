dependencies: [{role: show, vars: {marker: "{{ own }}"}}]
allow_duplicates: true
