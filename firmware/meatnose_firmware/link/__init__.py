"""The unit's end of the link to the host. docs/link.md describes the protocol."""
