"""The Amaranth components that a core is made of."""
