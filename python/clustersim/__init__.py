"""The Python side of clustersim."""
