own: 3
