"""Joins exact answers, simulations and estimators, and checks them against each other."""
