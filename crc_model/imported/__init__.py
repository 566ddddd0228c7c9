"""A user's trained ReservoirPy model as the smallest integer network found within a tolerance."""

from .method import Imported, import_model

__all__ = ["Imported", "import_model"]
