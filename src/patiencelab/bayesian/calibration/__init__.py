"""Simulation-based calibration: does a model find the truth as often as it says it will?"""
