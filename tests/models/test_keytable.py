import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from hitormiss.models.keytable import KeyTable

keys = st.integers(0, 2**32 - 1) | st.integers(0, 9) | st.just(2**32 - 1)


@given(held=st.sets(keys), others=st.lists(keys))
def test_it_finds_just_the_keys_that_it_holds(held, others):
    held = sorted(held)
    wanted = held + others
    keys, values = np.array(held, np.uint32), np.arange(1, len(held) + 1)
    table = KeyTable(keys, values)
    expected = [held.index(key) + 1 if key in held else 0 for key in wanted]
    for one in (table, KeyTable(keys, values, table.seeds)):
        assert one.find(np.array(wanted, np.uint32)).tolist() == expected
