"""Whether the zeros are the right ones when there is noise."""
