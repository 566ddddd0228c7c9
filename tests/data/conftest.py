import gzip

import numpy as np
import pytest


@pytest.fixture
def saved(tmp_path):
    """Save text, bytes or an array under a name, and give the path."""

    def save(content, name="data.csv"):
        path = tmp_path / name
        if isinstance(content, np.ndarray):
            np.save(path, content)
        else:
            raw = content.encode() if isinstance(content, str) else content
            path.write_bytes(gzip.compress(raw) if name.endswith(".gz") else raw)
        return str(path)

    return save
