"""The stress scenes behind scripts/make-scene."""
