"""Races `maquette optimise` against glTF-Transform, and tries its files in other programs."""
