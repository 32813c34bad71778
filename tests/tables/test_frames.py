import numpy as np
import pandas as pd

import penumbral as pn


def test_a_column_at_an_odd_address_is_read():
    steps = np.frombuffer(b"\0" + np.arange(1, 5).tobytes(), np.int64, offset=1)
    frame = pd.DataFrame({"ds": steps, "y": [3.0, 5, 4, 6]}, copy=False)
    assert not frame["ds"].to_numpy().flags.aligned
    assert pn.read_series(frame).times.tolist() == [1, 2, 3, 4]
