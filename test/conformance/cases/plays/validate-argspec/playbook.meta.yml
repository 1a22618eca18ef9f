argument_specs:
  sized:
    options:
      size: { type: int, required: true }
