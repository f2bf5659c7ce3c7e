"""The PyMC models. Each keeps its data in ``pm.Data``, so that one compilation serves any data."""
