"""Builds the HTML report: one file with no scripts and nothing to fetch. Nothing here calls Streamlit."""
