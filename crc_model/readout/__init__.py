"""The trained layer: fitted in floating point, then rounded to what is cheap to build."""
