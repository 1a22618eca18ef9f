- hosts: web1
  gather_facts: false
  ignore_errors: true
  tasks:
    - name: null is no choice
      validate_argument_spec:
        argument_spec: {c: {choices: [a]}}
        provided_arguments: {c: null}
    - name: a default sets off required_if
      validate_argument_spec:
        argument_spec: {o: {type: dict, required_if: [[s, p, [a]]], options: {s: {default: p}, a: {}}}}
        provided_arguments: {o: {}}
    - name: a default is one of the required
      validate_argument_spec:
        argument_spec: {o: {type: dict, required_one_of: [[s, a]], options: {s: {default: p}, a: {}}}}
        provided_arguments: {o: {}}
    - name: a default goes together with another
      validate_argument_spec:
        argument_spec: {o: {type: dict, required_together: [[s, a]], options: {s: {default: p}, a: {}}}}
        provided_arguments: {o: {a: 1}}
    - name: a default excludes nothing
      validate_argument_spec:
        argument_spec: {o: {type: dict, mutually_exclusive: [[s, a]], options: {s: {default: p}, a: {}}}}
        provided_arguments: {o: {a: 1}}
    - name: options of a list without elements are not checked
      validate_argument_spec:
        argument_spec: {c: {type: list, options: {b: {}}}}
        provided_arguments: {c: [{a: 1}]}
    - name: null does not meet required_by
      validate_argument_spec:
        argument_spec: {o: {type: dict, required_by: {a: s}, options: {s: {}, a: {}}}}
        provided_arguments: {o: {a: 1, s: null}}
