merged: { b: 1 }
