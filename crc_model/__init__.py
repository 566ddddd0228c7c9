"""Data in, integer network out. Never imports Amaranth."""
