"""Which recordings train, as the counts that a unit would have read, and their schedule."""
