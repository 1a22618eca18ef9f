dependencies:
  - {role: shown, vars: {origin: entry}}
