- {debug: {msg: "task {{ item }}"}, tags: "{{ item }}"}
- tags: ["{{ item }}"]
  block:
    - debug: {msg: "block {{ item }}"}
