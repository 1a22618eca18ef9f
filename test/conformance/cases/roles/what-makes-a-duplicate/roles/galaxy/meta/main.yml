galaxy_info: {author: nobody}
dependencies:
  - src: https://example.invalid/once.git
    version: main
  - once
