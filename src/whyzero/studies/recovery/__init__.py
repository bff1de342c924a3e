"""Whether L1's zeros are the right ones: the Donoho–Tanner diagram."""
