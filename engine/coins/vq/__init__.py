"""The method of McNeill, Schipper and Sellers (2002): one upright coin, named by where its edges fall."""
