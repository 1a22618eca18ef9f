merged: { a: 1 }
