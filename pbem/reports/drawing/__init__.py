"""A scene as one list of shapes, and those shapes as SVG and PNG."""
