last: |
  no newline