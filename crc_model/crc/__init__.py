"""The flow of the CRC paper (Jafari, Ghasemzadeh Mohammadi and Platzner), a module to a stage.

`tuning` and `esn` initialise, `neurons` and `connections` prune, `quantized` and `brevitas_esn`
quantize, `streamline` gives the integer network, and `method` runs them all.
"""
