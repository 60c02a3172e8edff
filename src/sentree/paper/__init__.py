"""Qian et al. (2015), rebuilt from the data: its baselines, tables and figures."""
