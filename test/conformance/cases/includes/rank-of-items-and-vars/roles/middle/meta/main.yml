dependencies: [bottom]
