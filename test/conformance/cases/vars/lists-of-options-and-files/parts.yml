- colour: red
  size: 1
- size: 2
