nested: {b: 2}
