from_alternative: one
