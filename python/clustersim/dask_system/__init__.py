"""Runs the installed Dask on the simulated hosts. `server` is the module that the fork server imports."""
