"""Draws 2D tile scenes, and checks a GPU's frames of them. docs/python.md is the manual."""

from ._library import Error
from .frame import Frame, Layout
from .scene import Contract, Scene, Verdict
from .testing import assert_matches

__all__ = ["Contract", "Error", "Frame", "Layout", "Scene", "Verdict", "assert_matches"]
