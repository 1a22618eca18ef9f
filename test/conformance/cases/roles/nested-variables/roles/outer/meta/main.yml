dependencies: [leaf]
