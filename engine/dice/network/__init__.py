"""The default way to read dice: one small network finds top faces, and another looks closely at each."""
