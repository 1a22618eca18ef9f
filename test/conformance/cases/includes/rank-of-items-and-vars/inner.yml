- include_tasks: show.yml
  vars: {item: included}
- import_tasks: show.yml
  vars: {item: imported}
