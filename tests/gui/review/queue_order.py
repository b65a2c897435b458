"""The first concept nodes of the project that these tests review."""

QUEUE = [
    "bombed <target>",
    "<victim> was murdered",
    "<victim> was kidnapped",
    "<perpetrator> bombed",
    "destroyed <target>",
]
