"""Panels that pictures share. Each draws its background when made, and has methods that move it."""

# Three panels side by side, each as (left, top, width, height): the data, the map and the surface.
TOP_ROW = ((66, 28, 218, 218), (356, 28, 218, 218), (594, 28, 244, 256))
TOP_ROW_HEIGHT = 288
