"""Panels that pictures share. Each draws its background when made, and has methods that move it."""

# Three panels side by side, each as (left, top, width, height): the data, the map and the surface.
TOP_ROW = ((66, 30, 214, 214), (356, 30, 214, 214), (592, 30, 244, 252))
TOP_ROW_HEIGHT = 292
