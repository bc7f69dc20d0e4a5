"""Fakes a unit's hardware under the unchanged firmware. docs/faked-hardware.md describes it."""
