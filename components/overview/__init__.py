"""Draws the Overview page's figures and charts."""
