import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from models.keytable import KeyTable

keys = st.integers(0, 2**32 - 1) | st.integers(0, 9) | st.just(2**32 - 1)


@given(held=st.sets(keys), others=st.lists(keys))
def test_it_finds_just_the_keys_that_it_holds(held, others):
    held = sorted(held)
    wanted = held + others
    places, found = KeyTable(np.array(held, np.uint32)).find(np.array(wanted, np.uint32))
    assert found.tolist() == [key in held for key in wanted]
    assert [held[place] for place in places[found]] == [key for key in wanted if key in held]
