merged: { c: 1 }
