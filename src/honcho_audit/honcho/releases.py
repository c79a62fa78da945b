"""The Alembic revisions of Honcho's releases."""

SUPPORTED = "Honcho 3.0 to 3.6"
# From 3.0 and 3.1, in order.
RELEASES = {
    "e4eba9cfaa6f", "a7c3e9f1b2d4", "b8d2f4a6c9e1", "3e7a1c9d5b20", "a5f8da8f6d23",
    "c4d8e2f6a1b3", "4f9c2a7e8d31", "0e32bf9d5a22",
}  # fmt: skip
BEFORE_3_0 = {
    "05486ce795d5", "066e87ca5b07", "08894082221a", "110bdf470272", "119a52b73c60",
    "20f89a421aff", "29ade7350c19", "556a16564f50", "564ba40505c5", "66e63cf2cf77",
    "76ffba56fe8c", "7c0d9a4e3b1f", "88b0fb10906f", "917195d9b5e9", "a1b2c3d4e5f6",
    "b765d82110bd", "b8183c5ffb48", "baa22cad81e2", "bb6fb3a7a643", "c3828084f472",
    "d429de0e5338", "e9b705f9adf9", "ec8f94139b02", "f1a2b3c4d5e6",
}  # fmt: skip
