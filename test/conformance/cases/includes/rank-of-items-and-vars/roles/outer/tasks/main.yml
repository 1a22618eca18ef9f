- include_role: {name: shown}
  vars: {state: included}
- import_role: {name: shown}
  vars: {state: imported}
- include_role: {name: shown}
  loop: [item]
  loop_control: {loop_var: state}
