argument_specs:
  main:
    options: {size: {type: int}}
  remove:
    short_description: Remove it
