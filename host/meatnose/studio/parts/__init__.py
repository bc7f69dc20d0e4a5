"""The pieces that the views are built from."""
