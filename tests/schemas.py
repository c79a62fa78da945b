"""`sample` has the schema of 3.0. These marks are for what the SQL reads differently in 3.6:
tenants, tombstones, citations, the tables of premises and of batches, and the dream history.
"""

import pytest

only_3_6 = pytest.mark.parametrize("sample", ["default"], ids=["3.6"], indirect=True)
both_schemas = pytest.mark.parametrize(
    "sample", [None, "default"], ids=["3.0", "3.6"], indirect=True
)
