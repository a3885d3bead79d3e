import pandas as pd
import pytest

from etcic import read


@pytest.fixture
def parse(tmp_path):
    """Saves text, or a DataFrame as CSV, and reads it back."""

    def parse(text, name="a.csv", saved_as="utf-8", **options):
        text = text.to_csv(index=False) if isinstance(text, pd.DataFrame) else text
        (tmp_path / name).write_bytes(text.encode(saved_as))
        return read(tmp_path / name, **options)

    return parse
