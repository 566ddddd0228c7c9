"""Defaults and limits that the API and the command line share."""

LUTS = 1000
LUTS_PER_CLASS = 150  # a classifier's default grows with its readout
MIN_LUTS = 20
MAX_LUTS = 100_000
HELD_OUT = 0.1
NAME = "crc_core"
