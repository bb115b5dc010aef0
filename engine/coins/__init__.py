"""Reading coins: the default method and the paper's."""
